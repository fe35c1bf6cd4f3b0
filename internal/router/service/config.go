package service

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"

	"place/internal/router"
	"place/internal/suggest"
	"place/internal/tomlfile"
	"place/model"
)

// Config is the service's file. ReadConfig fills in the defaults.
type Config struct {
	Policy   Policy                   `toml:"policy"`
	Poll     Duration                 `toml:"poll"`
	Timeout  Duration                 `toml:"timeout"`
	MaxAge   Duration                 `toml:"max-age"`
	Clusters map[string]ClusterConfig `toml:"clusters"`
}

// ClusterConfig has the keys of one of the two kinds of source.
type ClusterConfig struct {
	Address string `toml:"address"`

	YARN       []string `toml:"yarn"`
	MemoryOnly bool     `toml:"memory-only"`

	Fleet        string   `toml:"fleet"`
	Set          string   `toml:"set"`
	Plan         string   `toml:"plan"`
	JobTime      Duration `toml:"job-time"`
	JobCores     float64  `toml:"job-cores"`
	JobMemoryMB  float64  `toml:"job-memory-mb"`
	CoresPerUnit float64  `toml:"cores-per-unit"`
	MBPerUnit    float64  `toml:"mb-per-unit"`
}

// These are structs, or the decoder would take any string, or any number, without calling UnmarshalText.
type (
	// Policy is one of the router's.
	Policy struct{ router.Policy }
	// Duration is written with its unit.
	Duration struct{ time.Duration }
)

// UnmarshalText reads its name.
func (p *Policy) UnmarshalText(text []byte) error {
	if p.Policy.UnmarshalText(text) != nil {
		return tomlfile.Invalid(text, "is no routing policy: write one of %q", router.Policies())
	}
	return nil
}

// UnmarshalText reads 10s.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	d.Duration, err = time.ParseDuration(string(text))
	if err != nil || d.Duration < 10*time.Millisecond || d.Duration > 24*time.Hour {
		return tomlfile.Invalid(text, `is no time from 10ms to 24h: write it with a unit, like "10s"`)
	}
	return nil
}

const (
	maxClusters = 1000
	maxManagers = 10
	// pollsToStale is the default max-age: a cluster may miss a few polls, or fail over, and still count.
	pollsToStale = 6
)

var form = tomlfile.Form{Example: `poll = "10s", or yarn = ["http://rm1:8088"] below [clusters.east]`, UnknownKey: func(key []string) string {
	general, name := tomlfile.Keys(reflect.TypeFor[Config]()), key[len(key)-1]
	switch {
	case len(key) < 3 || key[0] != "clusters":
		return "unknown key: the nearest is " + suggest.Nearest(key[0], general)
	case slices.Contains(general, name):
		return "unknown key for a cluster: move it above the first [clusters] table"
	}
	return "unknown key for a cluster: the nearest is " + suggest.Nearest(name, tomlfile.Keys(reflect.TypeFor[ClusterConfig]())) + "; quote a name that has a dot"
}}

// ReadConfig takes the file's paths as relative to its own folder.
func ReadConfig(path string) (*Config, error) {
	text, err := model.ReadText(path)
	if err != nil {
		return nil, err
	}
	return parseConfig(path, text.Bytes)
}

func parseConfig(path string, text []byte) (*Config, error) {
	c := &Config{Policy: Policy{router.Absolute}, Poll: Duration{10 * time.Second}, Timeout: Duration{5 * time.Second}}
	if err := form.Decode(path, text, c); err != nil {
		return nil, err
	}
	var faults []error
	fault := func(field, cause string) {
		faults = append(faults, &model.InputError{File: path, Field: field, Cause: cause})
	}
	c.MaxAge = cmp.Or(c.MaxAge, Duration{pollsToStale * c.Poll.Duration})
	if c.MaxAge.Duration <= c.Poll.Duration {
		fault("max-age", "it is not above poll, so every cluster would go stale between polls: raise it")
	}
	if len(c.Clusters) == 0 || len(c.Clusters) > maxClusters {
		fault("clusters", fmt.Sprintf("there are %d: give from 1 to %d tables such as [clusters.east]", len(c.Clusters), maxClusters))
		return nil, errors.Join(faults...)
	}
	polledBy := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(c.Clusters)) {
		cluster, field := c.Clusters[name], fmt.Sprintf("clusters.%.80q", name)
		if cause := cluster.fault(name); cause != "" {
			fault(field, cause)
			continue
		}
		for _, manager := range cluster.YARN {
			manager = strings.ToLower(strings.TrimSuffix(manager, "/"))
			if other, twice := polledBy[manager]; twice {
				fault(field, fmt.Sprintf("%s is listed for %.80q already: list each ResourceManager once", manager, other))
			}
			polledBy[manager] = name
		}
		c.Clusters[name] = cluster.withDefaults(filepath.Dir(path))
	}
	return c, errors.Join(faults...)
}

func (c *ClusterConfig) fault(name string) string {
	numbers := [...]float64{c.JobCores, c.JobMemoryMB, c.CoresPerUnit, c.MBPerUnit}
	ofPlan := c.Fleet+c.Set+c.Plan != "" || c.JobTime.Duration != 0 || numbers != [len(numbers)]float64{}
	switch ofYARN := len(c.YARN) > 0 || c.MemoryOnly; {
	case name == "" || strings.ContainsFunc(name+c.Address, unicode.IsControl):
		return "its name is empty, or that or its address holds a control character: correct it"
	case ofYARN && ofPlan:
		return "it has keys for both a YARN cluster and a plan: keep one kind"
	case len(c.YARN) == 0 && (c.Fleet == "" || c.Plan == ""):
		return "give it yarn, with the URLs of its ResourceManagers, or else both fleet and plan"
	case ofPlan && c.Address == "":
		return "its address is missing: write what clients should submit to"
	case len(c.YARN) > maxManagers:
		return fmt.Sprintf("it lists more ResourceManagers than the limit of %d: give each cluster a table of its own", maxManagers)
	case slices.ContainsFunc(numbers[:], func(n float64) bool { return n != 0 && !(n >= 1e-9 && n <= 1e9) }):
		return "its sizes and units must be from 1e-9 to 1e9, or 0 for the default"
	}
	for k, manager := range c.YARN {
		// The URL is not shown, and may hold no secret: clients and logs get it.
		u, err := url.Parse(manager)
		if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil || strings.ContainsAny(manager, "?#") {
			return fmt.Sprintf(`URL %d of yarn is not plain: write it like "http://rm1:8088", with no login or query`, k+1)
		}
		if strings.Contains(u.Path, "/ws/v1") {
			return fmt.Sprintf("URL %d of yarn names the API itself: leave out its path from /ws on", k+1)
		}
	}
	return ""
}

func (c ClusterConfig) withDefaults(dir string) ClusterConfig {
	for _, path := range []*string{&c.Fleet, &c.Plan} {
		if *path != "" && !filepath.IsAbs(*path) {
			*path = filepath.Join(dir, *path)
		}
	}
	c.JobTime, c.JobCores, c.JobMemoryMB = cmp.Or(c.JobTime, Duration{30 * time.Minute}), cmp.Or(c.JobCores, 1), cmp.Or(c.JobMemoryMB, 1024)
	c.CoresPerUnit, c.MBPerUnit = cmp.Or(c.CoresPerUnit, 1), cmp.Or(c.MBPerUnit, 1024)
	return c
}
