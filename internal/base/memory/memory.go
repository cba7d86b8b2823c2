// Package memory tells how much more this process and its children may use.
package memory

import (
	"math"
	"os"
	"path"
	"regexp"
	"strconv"
)

// Available is the least of what the machine has free and what the process's control groups allow, in bytes.
func Available() int64 {
	available := int64(math.MaxInt64)
	if kB, ok := number("/proc/meminfo", `MemAvailable:\s*(\d+)`); ok {
		available = kB << 10
	}
	for group := path.Join("/", match("/proc/self/cgroup", `(?m)^0::(.*)`)); ; group = path.Dir(group) {
		if limit, ok := number(path.Join("/sys/fs/cgroup", group, "memory.max"), `^(\d+)`); ok {
			// The rest of what a group uses is cached files, which give way.
			used, _ := number(path.Join("/sys/fs/cgroup", group, "memory.stat"), `(?m)^anon (\d+)`)
			available = min(available, limit-used)
		}
		if group == "/" {
			return available
		}
	}
}

func number(file, pattern string) (int64, bool) {
	n, err := strconv.ParseInt(match(file, pattern), 10, 64)
	return n, err == nil
}

func match(file, pattern string) string {
	text, _ := os.ReadFile(file) // one that is missing sets no limit
	if found := regexp.MustCompile(pattern).FindSubmatch(text); found != nil {
		return string(found[1])
	}
	return ""
}
