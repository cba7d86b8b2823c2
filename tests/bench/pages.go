package main

import (
	"fmt"
	"net/http"
	"strconv"
)

// Each page has a button #go whose label counts its clicks, so that every click can be shown to have landed.
const (
	head   = `<!doctype html><meta name="viewport" content="width=device-width, initial-scale=1"><title>Bench</title>`
	button = `<button id="go" type="button" onclick="this.textContent++">0</button>`
	// This one counts them where nothing shows it.
	idleButton = `<button id="idle" type="button" onclick="this.clicks = (this.clicks ?? 0) + 1">Idle</button>`

	lightSwitch = `<div style="position: absolute; inset: 0 0 auto; height: 200px" onclick="lamp.style.background = (this.lit = !this.lit) ? 'lime' : 'black'">Switch</div>
		<div id="lamp" style="position: absolute; inset: 300px 0 auto; height: 100px; background: black"></div>`

	contactForm = `<style>input, textarea { display: block; font-size: 16px }</style><form><label>Name <input></label>
		<label>Email <input type="email"></label><label>Phone <input type="tel"></label><label>Message <textarea rows="4"></textarea></label><button>Send</button></form>`
)

func pages(theme http.Handler) http.Handler {
	site := http.NewServeMux()
	site.Handle("/theme/", theme)
	repeat := func(start, item string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			count, _ := strconv.Atoi(r.PathValue("count"))
			fmt.Fprint(w, head+button+idleButton+start)
			for n := range count {
				fmt.Fprintf(w, item, n)
			}
		}
	}
	site.Handle("/form/{count}", repeat("<form>", `<p><label>Remark %d <input style="font-size: 16px"></label>`))
	site.Handle("/contact", repeat(contactForm, ""))
	site.Handle("/switch", repeat(lightSwitch, ""))
	site.Handle("/table/{count}", repeat("<table>", `<tr><td>Order %d<td><a href="#%[1]d">Open</a><td><button>Delete</button>`))
	return site
}
