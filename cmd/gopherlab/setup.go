package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"syscall"

	"github.com/gopherlab/gopherlab/internal/kernel/jupyter"
	"github.com/gopherlab/gopherlab/internal/kernel/setup"
)

func installCommand(flags *flag.FlagSet) action {
	prefix := flags.String("prefix", "", "register the kernel under `DIR`/share/jupyter, not for this user")
	return func(ctx context.Context, _ []string) error { return install(ctx, *prefix) }
}

func install(ctx context.Context, prefix string) error {
	dir, err := setup.Install(ctx, prefix, os.Stderr)
	if err == nil {
		fmt.Printf("Installed the kernel %q in %s\n", jupyter.DisplayName, dir)
	}
	return err
}

// labCommand hands its operands to jupyter-lab, so options for that follow "--".
func labCommand(*flag.FlagSet) action {
	return func(ctx context.Context, operands []string) error {
		lab, err := setup.EnsureLab(ctx, os.Stderr)
		if err != nil {
			return err
		}
		if err := setup.EnsureNVRTC(ctx, os.Stderr); err != nil {
			log.Printf("the GPU cannot be used: %v", err)
		}
		if err := install(ctx, ""); err != nil {
			return err
		}
		if os.Geteuid() == 0 { // usual on a rented GPU host; the token is still required
			operands = append(operands, "--allow-root")
		}
		env, err := setup.LabEnv(ctx, lab, os.Stderr)
		if err != nil {
			log.Print(err)
		}
		return syscall.Exec(lab, append([]string{lab}, operands...), env)
	}
}

func doctorCommand(flags *flag.FlagSet) action {
	fix := flags.Bool("fix", false, "fetch NVRTC and cuFFT if there is a GPU and they are not found")
	return func(ctx context.Context, _ []string) (err error) {
		if *fix {
			if err := setup.EnsureNVRTC(ctx, os.Stderr); err != nil {
				log.Printf("the GPU cannot be used: %v", err)
			}
			if err := setup.EnsureFFT(ctx, os.Stderr); err != nil {
				log.Print(err)
			}
		}
		for _, f := range setup.Doctor(ctx) {
			switch {
			case f.Problem == nil:
				fmt.Printf("ok       %-11s %s\n", f.Name, f.Found)
			case f.Required:
				fmt.Printf("MISSING  %-11s %v\n", f.Name, f.Problem)
				err = errors.New("notebooks cannot run until what is MISSING is fixed")
			default:
				fmt.Printf("optional %-11s %v\n", f.Name, f.Problem)
			}
		}
		return err
	}
}

func versionCommand(*flag.FlagSet) action {
	return func(context.Context, []string) error {
		fmt.Println("gopherlab", setup.Version())
		return nil
	}
}
