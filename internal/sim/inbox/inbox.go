// Package inbox is the folder in which the simulator's Safari leaves what it downloads and prints, as iOS leaves
// them in Files.
package inbox

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// Folder is an absolute path. Nothing in it is named by a page.
type Folder string

// Arrival is a file that is being saved, or has been.
type Arrival struct {
	URL     string
	Name    string // as the page or the server suggested it
	File    string
	Over    bool
	Failure string
}

// The names under which a printed page is left, and word that flight mode has been switched. Downloads have numbers.
const (
	Printout   = "printout"
	FlightMode = "flight-mode"
)

// File is where the content of an arrival goes.
func (f Folder) File(name string) string { return filepath.Join(string(f), name) }

// Tell records how an arrival stands.
func (f Folder) Tell(name string, arrival Arrival) error {
	arrival.File = f.File(name)
	data, err := json.Marshal(arrival)
	if err != nil {
		return err
	}
	if err := os.WriteFile(f.File("draft"), data, 0o600); err != nil {
		return err
	}
	return os.Rename(f.File("draft"), f.File(name+".json"))
}

// Read gives what was last told of an arrival.
func (f Folder) Read(name string) (arrival Arrival, err error) {
	data, err := os.ReadFile(f.File(name + ".json"))
	if err == nil {
		err = json.Unmarshal(data, &arrival)
	}
	return arrival, err
}

// Download is the name of the download with this number, counted from 0.
func Download(number int) string { return fmt.Sprint("download-", number) }

// Arrivals lists the downloads in the order of their starts.
func (f Folder) Arrivals() (all []Arrival, err error) {
	for {
		arrival, err := f.Read(Download(len(all)))
		if os.IsNotExist(err) {
			return all, nil
		}
		if err != nil {
			return nil, err
		}
		all = append(all, arrival)
	}
}
