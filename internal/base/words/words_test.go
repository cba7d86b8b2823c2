package words

import (
	"strings"
	"testing"
)

func each(texts string) []string { return strings.Split(strings.ReplaceAll(texts, "\n", "|"), "|") }

func TestWordsThatSpeakOfHarm(t *testing.T) {
	for want, texts := range map[string]string{
		"it may sign out": `Log out|Sign-Off|/users/sign_out|/doLogout.php|/wp-login.php?action=logout|fa-sign-out-alt|🚪
Déconnexion|/deconnexion|Cerrar sesión|退出登录|Выйти|ÇIKIŞ YAP|ΑΠΟΣΥΝΔΕΣΗ|تَسْجِيل الخُرُوج|ﾛｸﾞｱｳﾄ|로그아웃|Kirjaudu ulos|请logout吧`,
		"it may delete something": `Delete|/posts/7/destroy|?op=del&id=7|/del_item/7|/deleteAccount|Empty cart|bi-trash3|🗑️
Close my account|LÖSCHEN|Kontolöschung|Lö` + "\u00ad" + `schen|Vider la corbeille|SİL|Xóa bài|ลบบัญชี|このメモを削除する|삭제하기|खाता हटाएँ|وحذفها|מחיקת חשבון`,
		"it may cancel something": `Unsubscribe|Résilier l’abonnement|구독 해지|구독취소|Abo kündigen|Darse de baja|Отписаться|لغو اشتراک`,
		"it may change something": `/orders/7/cancel|?add-to-cart=7|Mark all as read|❌|×|In den Warenkorb|カートに入れる|Clear`,
		"": `Log in|Sign up|/blog/outdoors|Catalog outline|Delivery|Models|Reset your password|/password/reset|Leave a comment
Archives|Settings|New post|Historia del arte|/historia-del-arte|GUI|Silver|Mon profil|Passwort zurücksetzen|Ankündigungen
Удалённая работа|Корзина|Koszyk|설정|会社概要|อัลบั้ม|מחקר|Checkout|Next|Contact us|` + Among("block px-4 drop-shadow"),
	} {
		for _, text := range each(texts) {
			if got := Changes(text); got != want {
				t.Errorf("Changes(%q) is %q, want %q", text, got, want)
			}
			plain := want
			if want == harms[Change] {
				plain = ""
			}
			if got := Destroys(text); got != plain {
				t.Errorf("Destroys(%q) is %q, want %q", text, got, plain)
			}
		}
	}
}

func TestWhatButtonsAndFieldsAreFor(t *testing.T) {
	for _, c := range []struct {
		test    func(string) bool
		yes, no string
	}{
		{Send.Leads, "Pay now|Senden|Nachricht senden|Envoyer le message|メッセージを送信する|저장하기|Отправить|→ Next", "How to pay|Posts|Sendung|Menu"},
		{Confirm.Leads, "OK|Sign in|Jetzt anmelden|Añadir|确定", "Good|Cancel|Abbrechen"},
		{Close.Leads, "Close dialog|×|Dialog schließen|Fermer|閉じる|Cancel", "Cancel order|Cerrar sesión|Box"},
		{func(s string) bool { return Identifier.In(s) }, "userName|Benutzername|Nom d’utilisateur|ユーザーID|아이디", "Name|Voller Name|아이디어"},
		{func(s string) bool { return Prose.In(s) }, "Full name|Voller Name|Betreff|件名", "Benutzername"},
		{func(s string) bool { return Code.In(s) }, "Promo code|Gutscheincode|Código|验证码", "Postal code|Code postal|Código postal|Kod pocztowy"},
		{Worded, "Go|家|Ok 2", "❌|2|» |"},
	} {
		for _, text := range each(c.yes) {
			if !c.test(text) {
				t.Errorf("%q was missed", text)
			}
		}
		for _, text := range each(c.no) {
			if c.test(text) {
				t.Errorf("%q was taken for one of %s", text, c.yes)
			}
		}
	}
}

func TestOnlyKnownLanguagesAreRead(t *testing.T) {
	for text, want := range map[[2]string]bool{
		{"Meu perfil", "pt-BR"}: true, {"Größen", ""}: true, {"ユーザー", "en"}: true, {"Café", "EN_us"}: true,
		{"Lopeta tilaus", "fi"}: false, {"გაუქმება", "en"}: false, {"Откажи претплату њима", ""}: false, {"Køb", ""}: false,
	} {
		if Readable(text[0], text[1]) != want {
			t.Errorf("Readable(%q) is not %v", text, want)
		}
	}
	for text, want := range map[string]bool{
		"Tervetuloa takaisin. Tilauksesi on voimassa ja se uusitaan ensi kuussa. Lopeta tilaus. ": true,
		"Dashboard Orders Invoices Customers Reports Stock Suppliers Settings Billing Team ":      false,
		"Ihre Bestellung ist unterwegs und kommt morgen an. Rechnung ansehen. ":                   false,
		"ご注文 ありがとう ございます Acme Widget Pro Max Ultra Mini ":                                         false,
	} {
		if Foreign(strings.Repeat(text, 3)) != want {
			t.Errorf("Foreign(%q) is not %v", text, want)
		}
	}
}

func TestEveryLanguageHasEveryMeaning(t *testing.T) {
	meanings := []Meaning{
		SignOut, Delete, Unsubscribe, Change, Send, Confirm, Close, Edit, Consent, Opens, Negative,
		Identifier, Address, Code, OneTimeCode, SourceCode, Prose, Search, PostalCode,
	}
	if got := len(vocabulary().phrases); got != len(meanings)+1 {
		t.Errorf("the files have %d meanings, so a key is misspelled", got)
	}
	for tag, l := range vocabulary().languages {
		file, _ := files.ReadFile("languages/" + tag + ".txt")
		entries := entriesOf(string(file))
		for _, meaning := range meanings {
			if len(entries[string(meaning)]) == 0 {
				t.Errorf("%s has no words for %s", tag, meaning)
			}
			for _, phrase := range entries[string(meaning)] {
				text := strings.Trim(phrase, "!^$*")
				if meaning.In(text) == strings.HasPrefix(phrase, "!") || !l.writes(text) {
					t.Errorf("%s, %s: %q does not match as it is written", tag, meaning, phrase)
				}
			}
		}
	}
}
