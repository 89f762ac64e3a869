package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/kernel/runner"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

func upgradeCommand(*flag.FlagSet) action {
	return func(ctx context.Context, operands []string) error {
		if len(operands) == 0 {
			return usageError{errors.New("NOTEBOOK is missing")}
		}
		nb, err := notebook.Read(operands[0])
		if err != nil {
			return err
		}
		report, err := runner.Upgrade(ctx, nb, inFolder(filepath.Dir(operands[0])), operands[1:])
		if err == nil {
			err = nb.Write(operands[0])
		}
		if err != nil {
			return err
		}
		if report == nil {
			report = []string{"no version has changed"}
		}
		for _, line := range report {
			fmt.Println(line)
		}
		return nil
	}
}

// forJupyter configures a kernel's session with the versions that its notebook was
// saved with. Jupyter's server names the file, and starts the kernel in its folder.
func forJupyter() session.Config {
	cfg := session.Config{ShowModules: true, IgnoreFiles: true}
	if name := os.Getenv("JPY_SESSION_NAME"); filepath.Ext(name) == ".ipynb" {
		nb, err := notebook.Read(filepath.Base(name))
		if err == nil {
			cfg.Modules, err = runner.ModulesOf(nb)
		}
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			log.Print(err)
		}
	}
	return cfg
}
