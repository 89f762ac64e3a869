package sweep

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gopherlab/gopherlab/internal/safefile"
)

// A job is the Slurm job array of a sweep. Its name stands for the folder, which
// also notes its cluster, so a sweep that was killed finds its job again.
type job struct {
	name     string
	clusters string // where it may be, as for --clusters; "" for the local one
	note     string // the file that holds clusters
}

func jobOf(folder string) *job {
	j := &job{name: "gopherlab-" + hash(folder), note: filepath.Join(folder, "cluster")}
	text, _ := os.ReadFile(j.note) // there is none until a job is submitted
	j.clusters = string(text)
	return j
}

func (j *job) moveTo(clusters string) error {
	j.clusters = clusters
	return safefile.Write(j.note, []byte(clusters), 0o666)
}

// selection returns the options by which squeue and scancel find the job.
func (j *job) selection() []string {
	if j.clusters == "" {
		return []string{"--name=" + j.name}
	}
	return []string{"--clusters=" + j.clusters, "--name=" + j.name}
}

// submit hands a script to sbatch, and returns the job's number.
func (j *job) submit(ctx context.Context, script string, args []string) (string, error) {
	// If this process dies before sbatch has answered, the job is on one of these.
	if err := j.moveTo(clustersIn(args)); err != nil {
		return "", err
	}
	out, err := slurm(ctx, script, "sbatch", append(args, "--parsable", "--job-name="+j.name)...)
	if err != nil && ctx.Err() == nil {
		return "", errors.Join(err, j.moveTo("")) // squeue would refuse a misspelt cluster ever after
	} else if err != nil {
		return "", err
	}
	id, cluster, _ := strings.Cut(out[strings.LastIndex(out, "\n")+1:], ";") // a site may print a greeting first
	return id, j.moveTo(cmp.Or(cluster, j.clusters))
}

var clustersOption = regexp.MustCompile(`\n(?:-M|--clusters?[=\n])\n?(.+)`)

// clustersIn returns the clusters that sbatch would take from its arguments or its environment.
func clustersIn(args []string) string {
	if all := clustersOption.FindAllStringSubmatch("\n"+strings.Join(args, "\n"), -1); all != nil {
		return all[len(all)-1][1]
	}
	return cmp.Or(os.Getenv("SBATCH_CLUSTERS"), os.Getenv("SLURM_CLUSTERS"))
}

func (j *job) inQueue(ctx context.Context) (bool, error) {
	args := append(j.selection(), "--noheader", "--all", "--user="+strconv.Itoa(os.Getuid()), "--format=%i")
	out, err := slurm(ctx, "", "squeue", args...)
	for line := range strings.Lines(out) {
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "CLUSTER:") { // a heading all the same
			return true, nil
		}
	}
	return false, err
}

func slurm(ctx context.Context, stdin, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	// These would filter the listing by the user's taste.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "SQUEUE_") })
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("%s is not on the PATH: --slurm works on a cluster's login node", program)
	} else if err != nil {
		return "", fmt.Errorf("%s: %w: %s", program, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSpace(string(out)), nil
}
