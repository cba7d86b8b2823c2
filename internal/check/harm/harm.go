// Package harm tells, from its words, whether following a link or tapping a control might change something.
package harm

import (
	"regexp"
	"strings"
)

var (
	hump      = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	nonLetter = regexp.MustCompile(`\PL+`)
	// These hold a word of a hazard, and only lead to a page with a form.
	innocent = regexp.MustCompile(` (reset (your |my )?password|password reset|drop down|(leave|send) (a |an |us a |us )?(comment|review|reply|message|feedback)) `)
)

// A hazard's words match whole words, in lower case. Scripts that have no spaces match anywhere.
type hazard struct {
	reason  string
	pattern *regexp.Regexp
}

func hazardOf(reason, words, unspaced string) hazard {
	return hazard{reason, regexp.MustCompile(" (" + words + ") |" + unspaced)}
}

var hazards = []hazard{
	hazardOf("it may sign out",
		`(do)?(log|sign) ?(me )?(out|off)\pL*|(end|close) ?session|session (end|close)|exit|quit|switch (user|account)|impersonate|`+
			`abmeld\pL+|ausloggen|d[ée]connexion|d[ée]connecter|cerrar sesi[óo]n|salir|sair|terminar sessão|esci|disconnetti|`+
			`uitloggen|afmelden|logga ut|logg ut|log ud|wyloguj|odhlásit|çıkış|выйти|выход|вийти`,
		`退出|登出|注销|ログアウト|サインアウト|로그아웃`),
	hazardOf("it may delete something",
		`delete\pL*|del|remove\pL*|rm|destroy|erase|wipe|purge|trash|discard|clear|empty|drop|reset|flush|close (my |your |the )?account|`+
			`l[öo]e?schen|entfernen|supprimer|effacer|eliminar|borrar|excluir|apagar|remover|elimina|cancella|rimuovi|`+
			`verwijder\pL*|radera|ta bort|slett?|usuń|smazat|sil|удалить|видалити`,
		`删除|刪除|削除|삭제`),
	hazardOf("it may change something",
		`un(subscribe|follow|link|install|publish|watch|star|block|lock)|opt out|cancel|revoke|(de)?activate|disable|enable|disconnect|`+
			`leave|archive|restore|approve|reject|decline|deny|accept|confirm|publish|toggle|(up|down)?vote|ban|suspend|terminate|`+
			`kill|restart|reboot|shut ?down|regenerate|resend|send|refund|pay now|buy now|place order|add to (cart|basket|bag)|mark (\pL+ ){0,2}(read|done)`,
		`退订|退会|解約|탈퇴`),
}

// In gives the harm that these words speak of, or nothing. They may be a label, an address or class names.
func In(texts ...string) string {
	words := nonLetter.ReplaceAllString(hump.ReplaceAllString(" "+strings.Join(texts, " x ")+" ", "$1 $2"), " ")
	words = innocent.ReplaceAllString(strings.ToLower(words), " ")
	for _, h := range hazards {
		if h.pattern.MatchString(words) {
			return h.reason
		}
	}
	return ""
}
