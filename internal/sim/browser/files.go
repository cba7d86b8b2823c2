package browser

import (
	"cmp"
	"fmt"
	"log"
	"net/url"
	"slices"

	"github.com/iossafari/ios-safari/internal/sim/gtk"
	"github.com/iossafari/ios-safari/internal/sim/inbox"
)

// No page may fill the host's disk.
const (
	maxDownloads     = 500
	maxDownloadBytes = 256 << 20
	maxInboxBytes    = 2 << 30
)

// files saves the browser's downloads and printouts. With no folder it cancels them.
type files struct {
	folder    inbox.Folder
	downloads int
	bytes     int64
}

func (f *files) tell(name string, arrival inbox.Arrival) {
	if err := f.folder.Tell(name, arrival); err != nil {
		log.Printf("recording %s: %v", name, err)
	}
}

func (b *Browser) onDownload(download, _, _ gtk.Value) gtk.Value {
	view := gtk.Call("webkit_download_get_web_view", download)
	closing := b.closeIfEmpty(view)
	f := &b.files
	if f.folder == "" || f.downloads == maxDownloads {
		download.On("decide-destination", func(_, _, _ gtk.Value) gtk.Value {
			gtk.Call("webkit_download_cancel", download)
			return gtk.Handled
		})
		return 0
	}
	name := inbox.Download(f.downloads)
	f.downloads++
	address := gtk.Call("webkit_uri_request_get_uri", gtk.Call("webkit_download_get_request", download)).Text()
	arrival := inbox.Arrival{URL: fmt.Sprintf("%.2000s", address)}
	f.tell(name, arrival)
	if closing {
		// Whoever hears that the download is over must not find that tab still on screen.
		view.On("destroy", func(_, _, _ gtk.Value) gtk.Value {
			closing = false
			f.tell(name, arrival)
			return 0
		})
	}
	refuse := func(why string) {
		if arrival.Failure == "" {
			arrival.Failure = why
			gtk.Call("webkit_download_cancel", download)
		}
	}
	var received, announced int64
	for signal, handler := range map[string]gtk.Handler{
		"decide-destination": func(suggested, _, _ gtk.Value) gtk.Value {
			arrival.Name = suggested.Text()
			response := gtk.Call("webkit_download_get_response", download)
			announced = int64(gtk.Call("webkit_uri_response_get_content_length", response))
			switch status := gtk.Call("webkit_uri_response_get_status_code", response).Int(); {
			case status >= 400:
				refuse(fmt.Sprint("the server answered ", status))
			case announced > maxDownloadBytes:
				refuse(tooLarge)
			default:
				gtk.Call("webkit_download_set_destination", download, f.folder.File(name))
			}
			return gtk.Handled
		},
		"received-data": func(length, _, _ gtk.Value) gtk.Value {
			received, f.bytes = received+int64(length), f.bytes+int64(length)
			if received > maxDownloadBytes {
				refuse(tooLarge)
			} else if f.bytes > maxInboxBytes {
				refuse(fmt.Sprintf("this phone has downloaded %d GiB since it started", maxInboxBytes>>30))
			}
			return 0
		},
		"failed": func(failure, _, _ gtk.Value) gtk.Value {
			_, _, message := failure.Error()
			arrival.Failure = cmp.Or(arrival.Failure, message)
			return 0
		},
		"finished": func(_, _, _ gtk.Value) gtk.Value {
			if arrival.Failure == "" && received < announced {
				arrival.Failure = fmt.Sprintf("it was cut short, at %d of %d bytes", received, announced)
			}
			if arrival.Over = true; !closing {
				f.tell(name, arrival)
			}
			return 0
		},
	} {
		download.On(signal, handler)
	}
	return 0
}

var tooLarge = fmt.Sprintf("it is larger than %d MiB", maxDownloadBytes>>20)

// closeIfEmpty has a tab close that a link opened only for it to download something, and reports whether it will.
func (b *Browser) closeIfEmpty(view gtk.Value) bool {
	at := slices.IndexFunc(b.tabs, func(t *tab) bool { return t.view == view && t.unused })
	if at >= 0 {
		b.tabs[at].run("close()")
	}
	return at >= 0
}

// print writes the tab in front as a PDF, by GTK's printer for files.
func (b *Browser) print() {
	f := &b.files
	operation, settings := gtk.Call("webkit_print_operation_new", b.front().view), gtk.Call("gtk_print_settings_new")
	defer gtk.Call("g_object_unref", settings)
	gtk.Call("gtk_print_settings_set_printer", settings, gtk.Call("g_dgettext", "gtk30", "Print to File"))
	gtk.Call("gtk_print_settings_set", settings, "output-file-format", "pdf")
	gtk.Call("gtk_print_settings_set", settings, "output-uri", (&url.URL{Scheme: "file", Path: f.folder.File(inbox.Printout)}).String())
	gtk.Call("webkit_print_operation_set_print_settings", operation, settings)
	printout := inbox.Arrival{Over: true}
	operation.On("failed", func(failure, _, _ gtk.Value) gtk.Value {
		_, _, printout.Failure = failure.Error()
		return 0
	})
	operation.On("finished", func(_, _, _ gtk.Value) gtk.Value {
		f.tell(inbox.Printout, printout)
		gtk.Post(func() { gtk.Call("g_object_unref", operation) })
		return 0
	})
	gtk.Call("webkit_print_operation_print", operation)
}
