package mcpserver

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

// quietProgress is how long a call may report nothing before the server reports for it. One tap
// can take a minute on iOS, and some clients extend their timeout on progress.
const quietProgress = 2 * time.Second

// reportProgress sends a call's progress to a client that asked for it, until finish is called.
func reportProgress(ctx context.Context, client *stream, meta *mcp.Meta) (report func(string), finish func()) {
	if meta == nil || meta.ProgressToken == nil {
		return nil, func() {}
	}
	var (
		mu       sync.Mutex
		count    int
		finished bool
		quiet    *time.Timer
		started  = time.Now()
	)
	report = func(message string) {
		mu.Lock()
		defer mu.Unlock()
		if finished || ctx.Err() != nil {
			return
		}
		count++
		client.send(map[string]any{
			"jsonrpc": mcp.JSONRPC_VERSION, "method": "notifications/progress",
			"params": map[string]any{"progressToken": meta.ProgressToken, "progress": count, "message": message},
		})
		quiet.Reset(quietProgress)
	}
	mu.Lock()
	defer mu.Unlock()
	quiet = time.AfterFunc(quietProgress, func() {
		report(fmt.Sprintf("still running after %.0f s", time.Since(started).Seconds()))
	})
	return report, func() {
		mu.Lock()
		defer mu.Unlock()
		finished = true
		quiet.Stop()
	}
}
