package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// BuildMFEM compiles a C++ program, in a folder, against the MFEM that MFEM_DIR names. If that fails, it says so
// and returns "".
func BuildMFEM(source, folder string) (program string) {
	mfem := os.Getenv("MFEM_DIR")
	if mfem == "" {
		fmt.Println("\nMFEM did not run: MFEM_DIR is not set.")
		return ""
	}
	program, lib := filepath.Join(folder, "mfem"), filepath.Join(mfem, "lib")
	cmd := exec.Command("c++", "-O2", "-std=c++17", "-DOMPI_SKIP_MPICXX", "-x", "c++", "-", "-o", program,
		"-I", filepath.Join(mfem, "include"), "-L", lib, "-Wl,-rpath,"+lib, "-lmfem", "-lHYPRE", "-lmpi")
	cmd.Stdin = strings.NewReader(source)
	if out, err := cmd.CombinedOutput(); err != nil {
		fmt.Printf("\nMFEM did not run: %v\n%s", err, out)
		return ""
	}
	return program
}
