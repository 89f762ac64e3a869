package hostmem

import (
	"fmt"
	"math"
	"os"
	"strings"
)

// Total returns the bytes of this machine's memory, or 0 if the system does not tell.
func Total() uint64 { return systemNumber("/proc/meminfo", "MemTotal") << 10 }

// available returns the bytes that this process can still get, within its
// container's limit. Systems that do not tell are taken to have enough.
func available() uint64 {
	free := systemNumber("/proc/meminfo", "MemAvailable") << 10
	if free == 0 {
		return math.MaxInt64 - 1
	}
	free += systemNumber("/proc/meminfo", "SwapFree") << 10
	if limit := systemNumber("/sys/fs/cgroup/memory.max", ""); limit > 0 {
		free = min(free, limit-min(limit, systemNumber("/sys/fs/cgroup/memory.stat", "anon ")))
	}
	return free
}

// SystemField returns the rest of the first line that starts with key in one
// of Linux's status files, or "" if there is none.
func SystemField(path, key string) string {
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		if value, ok := strings.CutPrefix(line, key); ok {
			return strings.Trim(value, ": \t\n")
		}
	}
	return ""
}

// systemNumber returns the number at the start of a field, or 0.
func systemNumber(path, key string) (n uint64) {
	_, _ = fmt.Sscan(SystemField(path, key), &n)
	return n
}
