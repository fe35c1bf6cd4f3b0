package input

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"place/model"
	"place/policy"
)

// Policy is the policy in force: the file's settings with the overrides applied. A plan's summary records it.
type Policy struct {
	Settings   policy.Settings `json:"settings"`
	Digest     string          `json:"sha256"` // of the settings
	File       string          `json:"file,omitempty"`
	FileDigest string          `json:"file_sha256,omitempty"`
	FileNamed  bool            `json:"file_named,omitempty"` // by --policy

	source model.Source // its Rows counts the file's limits
}

// PolicyChangedError says that the policy's file is not the one that Options.Recorded was read from.
type PolicyChangedError struct{ Reason string }

func (e *PolicyChangedError) Error() string { return e.Reason }

func (o Options) readPolicy() (Policy, error) {
	p := Policy{File: o.PolicyFile, FileNamed: o.PolicyFile != ""}
	switch {
	case p.FileNamed:
	case o.Recorded != nil && o.Recorded.FileNamed:
		p.File = o.Recorded.File
		if _, err := os.Stat(p.File); err != nil {
			return p, &PolicyChangedError{"its policy " + p.File + " is gone, and no --policy names a copy"}
		}
	case o.Dir != nil:
		p.File = policy.FileIn(*o.Dir)
	}
	if err := p.readFile(); err != nil {
		return p, err
	}
	if o.Recorded != nil {
		if p.FileDigest != o.Recorded.FileDigest {
			return p, &PolicyChangedError{"the policy file has changed since"}
		}
		p.Settings = o.Recorded.Settings
	}
	p.Settings = p.Settings.With(o.Overrides)
	if o.IgnoreGain {
		p.Settings = p.Settings.Without(policy.MoveCost, policy.MinGain)
	}
	text, _ := json.Marshal(p.Settings) // none of its types can fail
	p.Digest = model.Digest(text)
	return p, nil
}

func (p *Policy) readFile() (err error) {
	if p.File == "" {
		return nil
	}
	p.Settings, p.FileDigest, err = policy.Read(p.File)
	if err != nil {
		return err
	}
	p.source = model.Source{Path: p.File, Rows: len(p.Limits())}
	if info, err := os.Stat(p.File); err == nil {
		p.source.Bytes = int(info.Size())
	}
	if p.FileNamed { // later commands may start in another folder
		p.File, err = filepath.Abs(p.File)
	}
	return err
}

// Limits describes each setting in a line.
func (p Policy) Limits() []string { return p.Settings.Describe() }

// Part says which part of a split the policy is for. It is nil for a whole fleet.
func (p Policy) Part() *policy.Part { return p.Settings.Part }

func (p Policy) lost() func(machine string) bool { return policy.Lost.In(p.Settings).Matches() }

func (p Policy) String() string {
	limits, title := p.Limits(), "policy"
	if p.File != "" {
		title += " (" + p.File + ")"
	}
	if len(limits) == 0 {
		return title + ": none; the contest's rules alone apply"
	}
	return title + ":\n  " + strings.Join(limits, "\n  ")
}
