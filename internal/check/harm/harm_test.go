package harm

import (
	"strings"
	"testing"
)

func TestWordsThatSpeakOfHarm(t *testing.T) {
	for want, texts := range map[string]string{
		"it may sign out":         "Log out|Sign-Off|/users/sign_out|/doLogout.php|/wp-login.php?action=logout|fa-sign-out-alt|Déconnexion|Cerrar sesión|退出登录|Выйти",
		"it may delete something": "Delete|/posts/7/destroy|?op=del|/deleteAccount|Empty cart|LÖSCHEN|bi-trash3|Close my account",
		"it may change something": "Unsubscribe|/orders/7/cancel|?add-to-cart=7|Mark all as read",
		"":                        "Log in|Sign up|/blog/outdoors|Catalog outline|Delivery|Models|Reset your password|/password/reset|Leave a comment|Archives|Settings|New post",
	} {
		for text := range strings.SplitSeq(texts, "|") {
			if got := In(text); got != want {
				t.Errorf("%q: %q, want %q", text, got, want)
			}
		}
	}
}
