package setup

import (
	"context"
	"errors"

	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

// checkLinks reports what the one-off build has found of the quick ways to link a cell.
func checkLinks(ctx context.Context) (string, error) {
	in, err := toolchain.Installed(ctx)
	if errors.Is(err, toolchain.ErrNotInstalled) {
		return "", errors.New("not tried yet: gopherlab install, or the first cell, does the one-off build")
	} else if err != nil {
		return "", err
	}
	defer in.Close()
	return "in use, with " + in.Linker, in.Slowness()
}
