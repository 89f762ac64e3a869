package main

import (
	"context"
	"flag"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/gopherlab/gopherlab/internal/kernel/jupyter"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

// kernelCommand is what Jupyter starts.
func kernelCommand(*flag.FlagSet) action {
	return func(_ context.Context, operands []string) error {
		// For a kernel, SIGINT stops the cell and not the process.
		interrupts := make(chan os.Signal, 1)
		signal.Notify(interrupts, os.Interrupt)
		ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		if os.Getenv("JPY_PARENT_PID") != "" {
			go whenOrphaned(stop)
		}

		connection, err := jupyter.ReadConnection(operands[0])
		if err != nil {
			return err
		}
		s := session.New(forJupyter())
		defer s.Close()
		_, goVersion, _ := session.Toolchain() // without Go, the first cell says what to do
		server, err := jupyter.Listen(connection, s, goVersion)
		if err != nil {
			return err
		}
		go func() {
			for range interrupts {
				server.Interrupt()
			}
		}()
		server.Serve(ctx)
		return nil
	}
}

// whenOrphaned calls stop once the front end that started this process has died.
func whenOrphaned(stop func()) {
	for parent := os.Getppid(); os.Getppid() == parent; {
		time.Sleep(500 * time.Millisecond)
	}
	stop()
}
