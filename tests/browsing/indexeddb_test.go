package browsing

import (
	"fmt"
	"path/filepath"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// Firebase's login is such a record: it holds undefined. The first is as Playwright 1.55 writes it, the second as 1.66 does.
const encodedRecords = `
	{"keyEncoded": {"d": "2024-01-02T00:00:00.000Z"}, "valueEncoded": {"id": 1, "o": [
		{"k": "phone", "v": {"v": "undefined"}}, {"k": "list", "v": {"id": 2, "a": [{"v": "NaN"}, {"bi": "7"}, {"ref": 1}]}}]}},
	{"key": "new", "valueEncoded": ["o", "bytes", {"ta": {"b": "AQL/", "k": "ui8"}}, "roles", ["m", "a", ["s", {"v": "null"}]],
		"same", {"ref": 3}, "photo", {"blob": {"b": "aGk=", "type": "text/plain"}}]}`

const describeRecords = `new Promise((resolve) => {
	indexedDB.open('encoded').onsuccess = ({target}) => {
		const store = target.result.transaction('users').objectStore('users'), keys = store.getAllKeys();
		store.getAll().onsuccess = async ({target: {result: [a, b]}}) => resolve([
			keys.result[0].getUTCDate(), 'phone' in a && a.phone === undefined, a.list[0], typeof a.list[1], a.list[2] === a,
			b.bytes, b.roles.get('a').has(null), b.same === b.roles.get('a'), await b.photo.text(),
		].join(' '));
		target.result.close();
	};
})`

func TestIndexedDBValuesBeyondJSONAreLoadedAndSaved(t *testing.T) {
	site := ServePage(t, `<p>App`)
	path := SaveFile(t, "playwright.json", fmt.Sprintf(`{"cookies": [], "origins": [{"origin": %q, "localStorage": [], "indexedDB": [
		{"name": "encoded", "version": 1, "stores": [{"name": "users", "autoIncrement": false, "indexes": [], "records": [%s]}]}]}]}`,
		site, encodedRecords))
	phone := OwnPhone(t, "--profile", t.TempDir())
	for range 2 {
		phone.Call("storage", Args{"action": "load", "path": path})
		phone.Open(site).JS(describeRecords).Has("2 true NaN bigint true 1,2,255 true true hi")
		path = filepath.Join(t.TempDir(), "ours.json")
		phone.Call("storage", Args{"action": "save", "path": path})
		phone.JS(`new Promise((resolve) => (indexedDB.deleteDatabase('encoded').onsuccess = () => resolve()))`)
	}
}
