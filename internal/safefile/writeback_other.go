//go:build !linux

package safefile

import "os"

func startWriteback(*os.File, int64, int64) {}
