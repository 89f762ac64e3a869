package plots_test

import (
	"bytes"
	"encoding/base64"
	"image/gif"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/gopherlab/gopherlab/plots"
)

// stepping pauses an animation, goes to its second frame, and waits in case it goes on.
const stepping = `<script>
const [toggle, back, forward] = document.querySelectorAll("button"), slider = document.querySelector("input");
toggle.click();
slider.value = 2;
slider.dispatchEvent(new Event("input"));
forward.click(); forward.click(); forward.click(); back.click();
setTimeout(() => document.title = "waited", 500);
</script>`

func TestAnimationPausesAndStepsInABrowser(t *testing.T) {
	browser, err := exec.LookPath("chromium")
	if err != nil || testing.Short() {
		t.Skip("needs Chromium, and is not short")
	}
	a := plots.Animate(3, func(i int) *plots.Figure { return plots.Series([]int{0, i}).Size(2, 1.5) })
	html, dir := a.SimpleRender()["text/html"].(string), t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.html"), []byte(html+stepping), 0o600); err != nil {
		t.Fatal(err)
	}
	page, err := exec.CommandContext(t.Context(), browser, "--headless", "--no-sandbox", "--disable-gpu",
		"--no-first-run", "--disable-background-networking", "--disable-component-update", "--user-data-dir="+dir,
		"--virtual-time-budget=1000", "--dump-dom", "file://"+filepath.Join(dir, "a.html")).Output()
	if err != nil {
		t.Fatal(err)
	}
	movie := func(page []byte) *gif.GIF {
		text := regexp.MustCompile(`base64,([^"]+)"`).FindSubmatch(page)[1]
		g, err := gif.DecodeAll(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(text)))
		if err != nil {
			t.Fatal(err)
		}
		return g
	}
	if shown := movie(page).Image; len(shown) != 1 || !bytes.Equal(shown[0].Pix, movie([]byte(html)).Image[1].Pix) {
		t.Errorf("the page shows %d frames, and not the second alone", len(shown))
	}
	for _, want := range []string{">waited<", ">Play<", ">2 / 3<"} {
		if !bytes.Contains(page, []byte(want)) {
			t.Errorf("the page does not say %s", want)
		}
	}
}
