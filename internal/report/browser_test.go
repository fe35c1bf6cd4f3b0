package report

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/generate"
	"place/internal/proptest"
	"place/model"
	"place/score"
	"place/solver"
)

var given = flag.String("page", "", "the absolute `path` of a report to try, in place of a generated fleet's")

func write(t testing.TB, in Input) (path string) {
	in.Result = score.Check(in.Problem, in.Rules, in.Plan)
	page, err := Page(in)
	require.NoError(t, err)
	path = filepath.Join(t.TempDir(), "report.html")
	require.NoError(t, os.WriteFile(path, page, 0o600))
	return path
}

func wholePage(t testing.TB) (path string) {
	if *given != "" {
		return *given
	}
	p, rules := generate.Fleet(40, 1), model.Semifinal()
	found, err := solver.Solve(t.Context(), p, rules, solver.Options{Steps: 20_000, Threads: 1})
	require.NoError(t, err)
	return write(t, Input{Problem: p, Rules: rules, Plan: found.Plan, CostBefore: &found.Before, Bound: &found.Bound})
}

func TestBrowserFindsEachKindOfThing(t *testing.T) {
	b := newTab(t, wholePage(t))
	b.load()
	assert.Equal(t, "Valid", b.text("#verdict"))
	for kind, title := range map[string]string{"machine": "Machine ", "app": "App ", "instance": "Instance "} {
		id := eval[string](b, "names.%s.at(-1)", kind)
		b.search(id)
		assert.Equal(t, title+id, b.text("#detail h3"))
		assert.Equal(t, 2, b.count("#detail .area path.online"))
	}
	task := eval[string](b, "names.task.at(-1)")
	b.search(task)
	b.await("#job", task)
	assert.Contains(t, b.text("#job .selected"), task)
	assert.Positive(t, b.count("#job .lane .critical"))

	b.search("no such thing")
	assert.Equal(t, "No id holds this text.", b.text("#matches"))
	assert.Empty(t, b.text("#detail"))

	b.clickIn("#heat .map:last-child .area", 0.1)
	b.await("#detail", "Ending here")
	app := b.text("#apps tbody a")
	b.do(chromedp.Click(chromedp.CSS("#apps tbody a")))
	b.await("#detail", "App "+app)
}

const (
	markup  = `<img src=x onerror=console.error(1)>`
	closing = `</script><script>console.error(2)</script>"'&amp;`
)

// hostile has markup in every text that a user gives.
func hostile() Input {
	f := proptest.NewFlat()
	from, to := f.Machine(10, 10), f.Machine(10, 10)
	moved := f.Instance(2, 4, from)
	f.Instance(1, 1, to)
	alone, long, short := f.Task(1, 1, 5), f.Task(1, 1, 20), f.Task(1, 1, 5)
	last := f.Task(1, 1, 10, long, short)
	f.Machines[from].Name, f.Apps[0].Name, f.Instances[moved].Name, f.Tasks[short].Name = markup, "app "+markup, closing, "task "+markup
	plan := &model.Plan{Moves: []model.Move{{Round: 2, Instance: moved, To: to}}}
	for id, start := range map[model.TaskID]int{alone: 50, long: 0, short: 2, last: 25} {
		plan.Batches = append(plan.Batches, model.Batch{Task: id, Machine: to, Start: start, Count: 1})
	}
	return Input{
		Problem: &f.Problem, Rules: model.Semifinal(), Plan: plan,
		Name: "</title>" + markup, Set: markup, Policy: []string{markup}, Warnings: []string{markup}, Stale: markup,
	}
}

func TestBrowserKeepsIDsAsText(t *testing.T) {
	b := newTab(t, write(t, hostile()))
	b.load()
	noMarkup := func() { assert.Equal(t, [2]int{0, 2}, [2]int{b.count("img"), b.count("script")}) }
	for _, section := range []string{"h1", "#stale", "#headline", "#apps", "#off", "#job"} {
		eval[bool](b, "!document.querySelector(%q).scrollIntoView()", section) // a long list has no text until it is in sight
		b.await(section, markup)
	}
	for _, id := range []string{markup, "app " + markup, closing} {
		b.search(id)
		assert.Contains(t, b.text("#detail h3"), id)
		assert.Contains(t, b.text("#detail"), markup+" → m1 in round 2")
		noMarkup()
	}

	invalid := hostile()
	invalid.Plan.Moves[0].Round = 4
	b = newTab(t, write(t, invalid))
	b.load()
	assert.Equal(t, "Invalid", b.text("#verdict"))
	assert.Contains(t, b.text("section:first-of-type"), "there is no round 4")
	assert.Zero(t, b.count("#off"))
	noMarkup()
}

func TestBrowserShowsCurvesAndSlack(t *testing.T) {
	b := newTab(t, write(t, hostile()))
	b.load()
	b.search("m1")
	for class, peak := range map[string]float64{"before": 0.1, "online": 0.3, "batch": 0.5} {
		assert.InDelta(t, peak, 1-eval[float64](b, "document.querySelector('#detail path.%s').getBBox().y", class), 0.005, class)
	}

	assert.Contains(t, b.text("#job"), "runs 0:00–0:35, with 25 minutes of slack")
	assert.Contains(t, b.text("#job"), "could be done in 30 minutes")
	assert.Regexp(t, `t1.◆\s+1 × 20\s+0:00–0:20\s+5\s+30\s`, b.text("#job"))
	assert.Regexp(t, `>\s+1 × 5\s+0:02–0:07\s+18\s+45\s`, b.text("#job"))
	b.clickIn("#timeline .area", 0.75)
	assert.Equal(t, "Job of t0", b.text("#job h3"))
}

func TestBrowserIsDarkOnlyOnScreen(t *testing.T) {
	b := newTab(t, write(t, hostile()))
	b.load()
	inks := func(media, scheme string) [2]string {
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Media: media, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		})
		require.NoError(t, err)
		return eval[[2]string](b, "[getComputedStyle(document.body).backgroundColor, getComputedStyle(document.querySelector('#day text')).fill]")
	}
	light, dark := inks("screen", "light"), inks("screen", "dark")
	assert.NotEqual(t, light[0], dark[0])
	assert.NotEqual(t, light[1], dark[1])
	assert.Equal(t, light, inks("print", "dark"))
}

// BenchmarkBrowser times a page from its opening to the answer to a first search.
func BenchmarkBrowser(t *testing.B) {
	b := newTab(t, wholePage(t))
	for t.Loop() {
		b.do(chromedp.Navigate("about:blank"))
		b.load()
		id := eval[string](b, "names.machine.at(-1)")
		b.search(id)
		b.await("#detail", fmt.Sprint("Machine ", id))
	}
}
