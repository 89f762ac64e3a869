package gopherlab_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestLinksOfTheManualLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("docs/*.md")
	code, link := regexp.MustCompile("(?s)```.*?```|`.*?`"), regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	for _, page := range append(pages, "README.md", "CHANGELOG.md", "notebooks/README.md") {
		for _, m := range link.FindAllStringSubmatch(code.ReplaceAllString(read(t, page), ""), -1) {
			target, anchor := page, m[2]
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(page), m[1])
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !anchors(read(t, target))[anchor] {
				t.Errorf("%s: the link %s leads nowhere", page, m[0][1:])
			}
		}
	}
}

// anchors returns the names that GitHub gives to the headings of a page.
func anchors(page string) map[string]bool {
	names, dropped := map[string]bool{}, regexp.MustCompile(`[^\pL\pN _-]`)
	for _, m := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		names[strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-")] = true
	}
	return names
}
