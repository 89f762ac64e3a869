package runner

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernel/modules"
	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

// carried is what a notebook, or an output, has about modules in its metadata.
type carried struct {
	Modules modules.Versions
	Run     struct{ Modules map[string]string }
}

// ModulesOf returns the versions that a notebook carries: in its metadata, and in the
// outputs of the cells that have imported something in Jupyter since.
func ModulesOf(nb *notebook.Notebook) (modules.Versions, error) {
	malformed := func(err error) error {
		return fmt.Errorf("the notebook's versions of modules are malformed (gopherlab upgrade renews them): %w", err)
	}
	var stored carried
	if err := nb.Metadata.Get("gopherlab", &stored); err != nil {
		return nil, malformed(err)
	}
	all := modules.Versions{}
	maps.Copy(all, stored.Modules)
	if stored.Modules == nil {
		all = recorded(stored.Run.Modules)
	}
	cells := slices.SortedStableFunc(slices.Values(nb.Cells), func(a, b *notebook.Cell) int {
		return a.Count - b.Count
	})
	for _, cell := range cells {
		for _, o := range cell.Outputs {
			var shown carried
			if err := o.Metadata.Get("gopherlab", &shown); err != nil {
				return nil, malformed(err)
			}
			maps.Copy(all, shown.Modules)
		}
	}
	if err := all.Check(); err != nil {
		return nil, malformed(err)
	}
	return all, nil
}

// recorded returns the releases among the modules in a run's record. That is all that
// older notebooks have, and it also lists the library and the user's own modules.
func recorded(versions map[string]string) modules.Versions {
	all := modules.Versions{}
	for path, version := range versions {
		one := modules.Versions{path: {Version: version}}
		if one.Check() == nil && version != modules.Placeholder(path) {
			maps.Copy(all, one)
		}
	}
	return all
}

func storeModules(nb *notebook.Notebook, all modules.Versions) {
	nb.Metadata.Child("gopherlab")["modules"] = all
}

// setModules makes these the only versions that a notebook carries.
func setModules(nb *notebook.Notebook, all modules.Versions) {
	storeModules(nb, all)
	for _, cell := range nb.Cells {
		cell.Outputs = slices.DeleteFunc(cell.Outputs, func(o *notebook.Output) bool {
			mark, _ := o.Metadata["gopherlab"].(map[string]any)
			return mark["modules"] != nil
		})
	}
}

// PinModules makes a notebook carry the versions that its cells get in a session.
func PinModules(ctx context.Context, s *session.Session, nb *notebook.Notebook) (modules.Versions, []string, error) {
	all, remarks, err := s.Resolve(ctx, notebook.Sources(Runnable(nb)))
	if err == nil {
		setModules(nb, all)
	}
	return all, remarks, err
}

// Upgrade replaces the notebook's versions of the named modules, or of all, by those
// that it would get if it carried none. It returns a line for each change.
func Upgrade(ctx context.Context, nb *notebook.Notebook, cfg session.Config, paths []string) ([]string, error) {
	before, err := ModulesOf(nb)
	if err != nil && len(paths) > 0 {
		return nil, err
	}
	kept := modules.Versions{}
	if len(paths) > 0 {
		maps.Copy(kept, before)
	}
	for _, path := range paths {
		if _, ok := before[path]; !ok {
			return nil, fmt.Errorf("the notebook carries no version of %s; it has %v", path, before.Paths())
		}
		delete(kept, path)
	}
	setModules(nb, kept)
	s, err := Start(ctx, nb, cfg)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	after, remarks, err := PinModules(ctx, s, nb)
	if err != nil {
		return nil, err
	}
	var report []string
	for _, path := range before.Paths() {
		if _, ok := after[path]; !ok {
			report = append(report, fmt.Sprintf("%s %v is no longer carried", path, before[path]))
		}
	}
	for _, path := range after.Paths() {
		if old, ok := before[path]; !ok {
			report = append(report, fmt.Sprintf("%s %v is added", path, after[path]))
		} else if old.String() != after[path].String() {
			report = append(report, fmt.Sprintf("%s %v => %v", path, old, after[path]))
		}
	}
	return append(report, remarks...), nil
}
