package optcmd_test

import (
	"encoding/json"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ir-opt/iropt/internal/testtool"
)

func TestTimeTraceHasALaneForEachWorker(t *testing.T) {
	got, status := runIn(t, t.TempDir(), tangle(), "-p=sweep", "-j4", "-time-trace", "-time-trace-granularity=0", "-o=x.ll")
	var trace struct {
		TraceEvents []struct {
			Name, Ph string
			Tid      int
			Ts, Dur  float64
			Args     struct{ Name, Detail string }
		}
	}
	if err := json.Unmarshal([]byte(got["x.ll.time-trace"]), &trace); err != nil || status != 0 {
		t.Fatal(err, got["stderr"])
	}
	const rounding = 1e-4
	lanes, busyUntil, spans := map[int]string{}, map[int]float64{}, map[string]int{}
	for _, e := range trace.TraceEvents {
		if e.Ph == "M" {
			lanes[e.Tid] = strings.TrimRight(e.Args.Name, " 0123")
			continue
		}
		if e.Ts < busyUntil[e.Tid]-rounding {
			t.Errorf("%+v overlaps the span before it", e)
		}
		busyUntil[e.Tid] = e.Ts + e.Dur
		spans[lanes[e.Tid]+": "+e.Name]++
	}
	want := map[string]int{"phases: reading": 1, "phases: verifying and optimizing": 1, "phases: writing": 1, "worker: sweep": 12}
	if diff := cmp.Diff(want, spans); diff != "" {
		t.Error(diff)
	}
}

// tour is added to the page. It uses the page as a reader would, and leaves what it saw in a pre element.
const tour = `<script>
const seen = [], note = selector => seen.push([...document.querySelectorAll(selector)].map(e => e.textContent));
note(".passes td:first-child, .passes td:last-child");
byId("filter").value = "IMG"; byId("filter").dispatchEvent(new Event("input"));
note("#functions a span");
location.hash = document.querySelector("#functions a").hash; dispatchEvent(new Event("hashchange"));
note("main h2, main summary *"); note("main li"); note(".removed, .added"); note(".fold");
document.querySelector(".fold button").click();
note(".diff tr:last-child td"); note("img");
document.body.replaceChildren(make("pre", {id: "seen"}, JSON.stringify(seen)));
</script>`

func TestReportInABrowser(t *testing.T) {
	chromium := testtool.Program(t, "chromium")
	const odd = `</script><!--<img src=x>{{data}}&amp;`
	source := "define void @other() {\n  ret void\n}\n" +
		`define i32 @"` + odd + `"(i32) {
  add i32 %0, 1
  %"<img>" = add i32 %0, 2
  %kept = add i32 %0, 3
` + strings.Repeat("  mul i32 %0, %0\n", 6) + "  ret i32 %8\n}\n"
	dir := t.TempDir()
	got, status := runIn(t, dir, source, "-p=sweep<spare=kept>", "-disable-output", "-report=report.html")
	if status != 0 || got["stderr"] != "" {
		t.Fatal(got["stderr"])
	}
	page := filepath.Join(dir, "tour.html")
	if err := os.WriteFile(page, []byte(got["report.html"]+tour), 0o666); err != nil {
		t.Fatal(err)
	}
	// The sandbox cannot start as root. The page is ours, and the browser gets no network.
	dom, err := exec.CommandContext(t.Context(), chromium, "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
		"--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir="+filepath.Join(dir, "profile"), "--dump-dom", "file://"+page).Output()
	match := regexp.MustCompile(`<pre id="seen">(.*)</pre>`).FindSubmatch(dom)
	if err != nil || match == nil {
		t.Fatalf("the tour did not end: %v\n%s", err, dom)
	}
	var seen [][]string
	if err := json.Unmarshal([]byte(html.UnescapeString(string(match[1]))), &seen); err != nil {
		t.Fatal(err)
	}
	want := [][]string{
		{"sweep", "-2", "Total", "-2"},
		{odd, "10 → 8"},
		{odd, "Input", "10 instructions", "sweep<spare=kept>", "10 → 8 instructions, remarks: 3", "Output", "8 instructions"},
		{"did removed ", "did removed <img>", "missed spared kept"},
		{"  %2 = add i32 %0, 1", `  %"<img>" = add i32 %0, 2`}, // the later values keep their numbers
		{"6 unchanged lines"},
		{"}", "}"},
		{},
	}
	if diff := cmp.Diff(want, seen); diff != "" {
		t.Error(diff)
	}
}

func TestReportFollowsTheChosenFunctions(t *testing.T) {
	got, _ := runIn(t, t.TempDir(), tangle(), "-p=sweep", "-disable-output", "-report=-", "-filter-print-funcs=f3")
	if page := got["stdout"]; !strings.Contains(page, `"Name":"f3"`) || !strings.Contains(page, `"Omitted":11`) {
		t.Errorf("got %s%s", got["stderr"], regexp.MustCompile(`\{"Input".*`).FindString(page))
	}
}

func TestProfilesAreWritten(t *testing.T) {
	got, status := runIn(t, t.TempDir(), tangle(), "-p=sweep", "-disable-output", "-cpuprofile=cpu", "-memprofile=heap")
	for _, file := range []string{"cpu", "heap"} {
		if status != 0 || !strings.HasPrefix(got[file], "\x1f\x8b") { // pprof's format is compressed with gzip
			t.Errorf("no %s profile: %s", file, got["stderr"])
		}
	}
}
