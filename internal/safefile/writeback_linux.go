package safefile

import (
	"os"
	"syscall"
)

// startWriteback begins to store a range of a file, and does not wait. A failure
// shows when the file is synchronised.
func startWriteback(file *os.File, offset, bytes int64) {
	const write = 2 // SYNC_FILE_RANGE_WRITE
	_ = syscall.SyncFileRange(int(file.Fd()), offset, bytes, write)
}
