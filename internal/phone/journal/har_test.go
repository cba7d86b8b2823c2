package journal

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestAHARHasWhatTheFormatAsksFor(t *testing.T) {
	j := New()
	r := j.Recorder(tab)
	tell(r, "Network.requestWillBeSent", `{"requestId":"1","request":{"method":"POST","postData":%q,
		"url":"http://ann:s3cret@site/?z=1;y=2&off=50%%&api_key=s3cret&bare#id_token=s3cret",
		"headers":{"Referer":"http://site/?token=s3cret","Cookie":"sid=s3cret"}}}`, strings.Repeat("x", 20_000))
	tell(r, "Network.responseReceived", `{"requestId":"1","response":{"status":200,"source":"network","mimeType":"application/json","headers":{
		"Set-Cookie":"a={\"s3cret\":1}; Expires=Wed, 21 Oct 2037 07:28:00 GMT; HttpOnly, b=s3cret; Path=/b"},
		"timing":{"domainLookupStart":-1,"domainLookupEnd":-1,"connectStart":-1,"connectEnd":-1,"requestStart":2,"responseStart":5}}}`)
	requests, _ := j.Requests(tab, false)
	export := func(withSecrets bool) string {
		data, err := json.Marshal(j.HAR(requests, map[int]Body{1: {Text: `{"accessToken":"s3cret"}`}}, withSecrets, "test", "1"))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	har := export(false)
	for _, want := range []string{
		`"bodySize":20000`, `"_pending":true`, `"blocked":2,"connect":-1,"dns":-1`, `"ssl":-1,"wait":3`,
		`[{"name":"z","value":"1;y=2"},{"name":"off","value":"50%"},{"name":"api_key","value":"[redacted]"},{"name":"bare","value":""}]`,
		`{"name":"sid","value":"[redacted]"}`, `"expires":"2037-10-21T07:28:00Z","httpOnly":true,"name":"a"`, `"name":"b","path":"/b"`,
	} {
		if !strings.Contains(har, want) {
			t.Errorf("%s is not in %s", want, strings.ReplaceAll(har, "xxx", ""))
		}
	}
	if hidden, shown := strings.Count(har, "s3cret"), strings.Count(export(true), "s3cret"); hidden != 0 || shown != 12 {
		t.Errorf("the secret shows %d times, and %d times when asked for", hidden, shown)
	}
}
