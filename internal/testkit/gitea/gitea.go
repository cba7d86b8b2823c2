// Package gitea runs a real Gitea on loopback, as a server of other people's that has a login.
package gitea

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/base/proc"
)

// The only account, which is an administrator's. It owns the private repository /ann/notes, which has one issue.
const (
	User     = "ann"
	Password = "correct-horse-7"
)

// Containers run as root, which Gitea has to be told.
const settings = `WORK_PATH = %[1]s
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]d
ROOT_URL = http://127.0.0.1:%[2]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`

// Server is a running Gitea.
type Server struct {
	*proc.Process
	URL string // with no slash at its end
}

// Start runs a new Gitea with its data in dir. tool is the path of .ci/tool, which installs it if need be.
func Start(ctx context.Context, tool, dir string) (*Server, error) {
	free, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	port, config := free.Addr().(*net.TCPAddr).Port, filepath.Join(dir, "app.ini")
	_ = free.Close()
	if err := os.WriteFile(config, fmt.Appendf(nil, settings, dir, port), 0o600); err != nil {
		return nil, err
	}
	command := func(arguments string) *exec.Cmd {
		common := []string{"gitea", "--work-path", dir, "--config", config}
		return exec.CommandContext(ctx, tool, append(common, strings.Fields(arguments)...)...)
	}
	for _, step := range []string{
		"migrate", "admin user create --admin --email ann@example.com --username " + User + " --password " + Password,
	} {
		if out, err := command(step).CombinedOutput(); err != nil {
			return nil, fmt.Errorf("gitea %s: %w\n%s", step, err, out)
		}
	}
	s := &Server{URL: fmt.Sprintf("http://127.0.0.1:%d", port)}
	s.Process, err = proc.Start("Gitea", command("web"), io.Discard)
	if err != nil {
		return nil, err
	}
	if err := s.fill(ctx); err != nil {
		s.Stop()
		return nil, fmt.Errorf("starting Gitea: %w", err)
	}
	return s, nil
}

func (s *Server) fill(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	err := deadline.Poll(ctx, 100*time.Millisecond, func() (bool, error) {
		return s.call(ctx, http.MethodGet, "/version", "") == nil, s.Err()
	})
	if err == nil {
		err = s.call(ctx, http.MethodPost, "/user/repos", `{"name": "notes", "private": true, "auto_init": true, "readme": "Default"}`)
	}
	if err == nil {
		err = s.call(ctx, http.MethodPost, "/repos/ann/notes/issues", `{"title": "Buy milk", "body": "Two litres."}`)
	}
	return err
}

func (s *Server) call(ctx context.Context, method, path, body string) error {
	request, err := http.NewRequestWithContext(ctx, method, s.URL+"/api/v1"+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.SetBasicAuth(User, Password)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("%s %s: %s", method, path, response.Status)
	}
	return nil
}
