package report

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// tab is a browser tab. It fails its test on any console message, and on any request except the one for the page itself.
type tab struct {
	testing.TB
	ctx context.Context
	url string
}

// newTab starts the browser that PLACE_BROWSER names, or else Chromium if that is installed.
func newTab(t testing.TB, path string) *tab {
	named := os.Getenv("PLACE_BROWSER")
	browser, err := exec.LookPath(cmp.Or(named, "chromium"))
	if err != nil && named == "" {
		t.Skip("install chromium, or set PLACE_BROWSER")
	}
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute) // only so that a hang ends
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]), chromedp.ExecPath(browser),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WindowSize(1280, 900))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)

	b := &tab{t, ctx, (&url.URL{Scheme: "file", Path: path}).String()}
	var mu sync.Mutex
	var faults []string
	loads := 0
	require.NoError(t, chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if e.Request.URL == b.url {
				loads++
			} else if !strings.HasPrefix(e.Request.URL, "data:") {
				faults = append(faults, e.Request.URL)
			}
		case *runtime.EventConsoleAPICalled, *runtime.EventExceptionThrown, *log.EventEntryAdded:
			text, _ := json.Marshal(e)
			faults = append(faults, string(text))
		}
	}))
	t.Cleanup(func() {
		mu.Lock()
		defer mu.Unlock()
		assert.Empty(t, faults)
		assert.Positive(t, loads, "requests must be seen")
	})
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	require.NoError(b, chromedp.Do(b.ctx, steps...))
}

func (b *tab) load() { b.do(chromedp.Navigate(b.url)) }

func eval[T any](b *tab, format string, args ...any) T {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...)))
	require.NoError(b, err)
	return value
}

func (b *tab) text(selector string) string {
	b.Helper()
	return eval[string](b, "document.querySelector(%q).innerText", selector)
}

func (b *tab) count(selector string) int {
	return eval[int](b, "document.querySelectorAll(%q).length", selector)
}

// await waits for some text, which appears a moment after the address changes.
func (b *tab) await(selector, text string) {
	b.Helper()
	for tries := 0; !strings.Contains(b.text(selector), text); tries++ {
		require.Less(b, tries, 2000, "%s has no %q: %s", selector, text, b.text(selector))
		time.Sleep(10 * time.Millisecond)
	}
}

func (b *tab) search(text string) {
	eval[bool](b, "!document.querySelector('#search').select()")
	b.do(chromedp.SendKeys(chromedp.CSS("#search"), text+kb.Enter))
}

// clickIn clicks at a share of an element's height.
func (b *tab) clickIn(selector string, down float64) {
	at := eval[[2]float64](b, `{
		const node = document.querySelector(%q);
		node.scrollIntoView({block: "center"});
		const box = node.getBoundingClientRect();
		[box.x + box.width / 2, box.y + %v * box.height]
	}`, selector, down)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}
