package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// processes gives the folder in /proc of each that this run of the server has started. One can end at any moment, and
// then counts for nothing.
func (s server) processes() (folders []string) {
	all, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range all {
		if env, _ := os.ReadFile(folder + "/environ"); s.env != nil && bytes.Contains(env, []byte(s.env[1])) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// megabytes is the proportional memory of the server's own program, and of all that it has started.
func (s server) megabytes() (program, all int) {
	for _, process := range s.processes() {
		line, _ := os.ReadFile(process + "/cmdline")
		memory, _ := os.ReadFile(process + "/smaps_rollup")
		pss := regexp.MustCompile(`Pss: +(\d+)`).FindSubmatch(memory)
		if pss == nil {
			continue
		}
		kilobytes, _ := strconv.Atoi(string(pss[1]))
		all += kilobytes
		if name, _, _ := strings.Cut(string(line), "\x00"); filepath.Base(name) == filepath.Base(s.program) {
			program += kilobytes
		}
	}
	return program >> 10, all >> 10
}

// processorTimes has how long each process has run.
func (s server) processorTimes() map[string]time.Duration {
	const tick, userTime, systemTime = 10 * time.Millisecond, 11, 12
	times := map[string]time.Duration{}
	for _, process := range s.processes() {
		stat, _ := os.ReadFile(process + "/stat")
		if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > systemTime {
			user, _ := strconv.Atoi(fields[userTime])
			system, _ := strconv.Atoi(fields[systemTime])
			times[process] = time.Duration(user+system) * tick
		}
	}
	return times
}
