package setup

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gopherlab/gopherlab/internal/cuda"
)

// nvidiaDownloads is where NVIDIA publishes the parts of each CUDA release, with a list of their hashes.
const nvidiaDownloads = "https://developer.download.nvidia.com/compute/cuda/redist/"

var errNotPublished = errors.New("not published")

// EnsureNVRTC fetches an NVRTC that suits the driver and the GPU, if there is a GPU and none is found.
func EnsureNVRTC(ctx context.Context, log io.Writer) error {
	driver, err := cuda.FindDriver()
	if err != nil || driver.Devices == 0 {
		return nil
	}
	ordinal, _ := namedGPU()
	gpu, err := cuda.Describe(ordinal)
	if err == nil {
		err = gpu.Supported()
	}
	if err != nil {
		return err
	}
	if _, err := cuda.FindCompiler(gpu.Arch); err == nil || os.Getenv("GOPHERLAB_NVRTC") != "" {
		return err // with that variable set, a fetched one would not be looked at
	}
	dir, err := cuda.PrivateDir("nvrtc")
	if err != nil {
		return err
	}
	v := driver.CompilerFor(gpu.Arch)
	if fetched(dir, v) {
		const text = "the NVRTC in %s is the newest for CUDA %v, but cannot be used with %s; " +
			"update the driver, or remove that folder to fetch it again"
		return fmt.Errorf(text, dir, v, gpu.Name)
	}
	fmt.Fprintf(log, "Fetching NVRTC for CUDA %v into %s\n", v, dir)
	fromConda := withConda(fmt.Sprintf("cuda-nvrtc>=%d,<%d.%d", v.Major, v.Major, v.Minor+1))
	if err := installPrivately(ctx, dir, log, fromConda, fromNVIDIA(nvidiaDownloads, "cuda_nvrtc", v)); err != nil {
		return fmt.Errorf("cannot fetch NVRTC (%w); install the CUDA toolkit %v, "+
			"or set GOPHERLAB_NVRTC to a folder that holds libnvrtc.so", err, v)
	}
	return os.WriteFile(filepath.Join(dir, installedMark), []byte(v.String()), 0o600)
}

// fetched reports whether dir holds what was fetched for a release, so that fetching again would change nothing.
func fetched(dir string, v cuda.Version) bool {
	mark, _ := os.ReadFile(filepath.Join(dir, installedMark))
	return string(mark) == v.String()
}

// An archive is an entry of NVIDIA's list.
type archive struct {
	Path   string `json:"relative_path"`
	SHA256 string `json:"sha256"`
}

// fromNVIDIA needs nothing but tar and xz.
func fromNVIDIA(base, part string, newest cuda.Version) method {
	return func(ctx context.Context, dir string, log io.Writer) error {
		a, err := findArchive(ctx, base, part, newest)
		if err != nil {
			return err
		}
		if err := os.Mkdir(dir, 0o700); err != nil {
			return err
		}
		file, err := os.Create(filepath.Join(dir, "download.tar.xz"))
		if err != nil {
			return err
		}
		defer os.Remove(file.Name())
		fmt.Fprintln(log, "Downloading", base+a.Path)
		sum := sha256.New()
		if err := errors.Join(download(ctx, base+a.Path, io.MultiWriter(file, sum)), file.Close()); err != nil {
			return err
		}
		if hex.EncodeToString(sum.Sum(nil)) != a.SHA256 {
			return fmt.Errorf("%s does not have the hash that NVIDIA lists", a.Path)
		}
		return step(ctx, log, "tar", "-xf", file.Name(), "-C", dir, "--strip-components=1", "--no-same-owner", "--exclude=*.a")
	}
}

// findArchive takes the newest release that the driver supports; some drivers name one that never came out.
func findArchive(ctx context.Context, base, part string, newest cuda.Version) (a archive, err error) {
	platform := map[string]string{"amd64": "linux-x86_64", "arm64": "linux-sbsa"}[runtime.GOARCH]
	for minor := newest.Minor; minor >= 0; minor-- {
		var body bytes.Buffer
		if err = download(ctx, fmt.Sprintf("%sredistrib_%d.%d.0.json", base, newest.Major, minor), &body); errors.Is(err, errNotPublished) {
			continue
		} else if err != nil {
			return a, err
		}
		var parts, builds map[string]json.RawMessage
		if json.Unmarshal(body.Bytes(), &parts) != nil || json.Unmarshal(parts[part], &builds) != nil ||
			json.Unmarshal(builds[platform], &a) != nil {
			return a, fmt.Errorf("NVIDIA lists no %s %d.%d for %s", part, newest.Major, minor, runtime.GOARCH)
		}
		break
	}
	return a, err
}

func download(ctx context.Context, url string, w io.Writer) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusNotFound {
		return fmt.Errorf("%s: %w", url, errNotPublished)
	} else if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", url, resp.Status)
	}
	_, err = io.Copy(w, resp.Body)
	return err
}
