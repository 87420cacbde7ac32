//go:build e2e

package e2e

import (
	"crypto/x509"
	"encoding/pem"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
)

// smtpServer prints its port, and then each mail as Python's parser reads it.
const smtpServer = `
import asyncio, email, email.policy, json, logging, ssl, sys, warnings
from aiosmtpd.smtp import SMTP, AuthResult

logging.disable()
warnings.simplefilter("ignore")
security, excluded = sys.argv[1:]
tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
tls.load_cert_chain("cert.pem", "key.pem")

class Handler:
    async def handle_DATA(self, server, session, envelope):
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        print(json.dumps([
            envelope.rcpt_tos, mail["from"], mail["to"], mail["bcc"], mail["subject"],
            [mail.get_body([kind]).get_content() for kind in ("plain", "html")],
            [[part.get_filename(), part.get_payload(decode=True).hex()] for part in mail.iter_attachments()],
            [str(defect) for part in mail.walk() for defect in part.defects],
        ], ensure_ascii=False), flush=True)
        return "250 OK"

def session():
    return SMTP(
        Handler(), hostname="localhost", tls_context=tls if security == "starttls" else None, require_starttls=security == "starttls",
        auth_required=True, auth_require_tls=security == "starttls", auth_exclude_mechanism=[excluded],
        authenticator=lambda *given: AuthResult(success=tuple(given[4]) == (b"kim", b"correct horse"), handled=False))

async def main():
    server = await asyncio.get_running_loop().create_server(session, "127.0.0.1", 0, ssl=tls if security == "tls" else None)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()

asyncio.run(main())
`

func TestMailReachesARealServer(t *testing.T) {
	d := newDesk(t)
	lender := httptest.NewTLSServer(nil) // of a certificate for 127.0.0.1
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	d.put("key.pem", "%s", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
	d.put("cert.pem", "%s", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}))
	d.put("smtp.py", "%s", smtpServer)
	d.put("2분기 지역별 매출 보고서 (최종, 검토 완료).xlsx", "\x00\xff\r\n.")
	t.Setenv("AX_SECRET_KEY", strings.Repeat("test", 11))
	store := d.command(d.ax, "secret", "set", "MAIL")
	store.Stdin = strings.NewReader("correct horse")
	if out, err := store.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	subject := strings.Repeat("주간 매출 보고 ", 8) + "끝"
	send := []string{d.ax, "tool", "email_send", "to=이영희 <lee@example.com>", "bcc=boss@example.com", "subject=" + subject, "body=안녕하세요\n.\n", "html=<b>안녕</b>",
		`attachments=["2분기 지역별 매출 보고서 (최종, 검토 완료).xlsx"]`}
	want := `[["lee@example.com", "boss@example.com"], "김철수 <kim@example.com>", "이영희 <lee@example.com>", null, "` + subject +
		`", ["안녕하세요\r\n.\r\n", "<b>안녕</b>"], [["2분기 지역별 매출 보고서 (최종, 검토 완료).xlsx", "00ff0d0a2e"]], []]`

	for security, excluded := range map[string]string{"starttls": "PLAIN", "tls": "LOGIN", "none": "LOGIN"} {
		received := d.start(d.command(d.python, "smtp.py", security, excluded))
		received.Scan()
		port := received.Text()
		configure := func(allowed, password string) {
			d.configure("allow_hosts: [%s]\nmail: {host: 127.0.0.1, port: %s, security: %s, user: kim, password: %q, from: 김철수 <kim@example.com>}", allowed, port, security, password)
		}
		configure("", "${{ secrets.MAIL }}")
		d.expect(1, send, "allow_hosts")
		configure(`"127.0.0.1:`+port+`"`, "wrong")
		if t.Setenv("SSL_CERT_FILE", ""); security != "none" {
			d.expect(1, send, "certificate")
		}
		t.Setenv("SSL_CERT_FILE", filepath.Join(d.dir, "cert.pem"))
		d.expect(1, send, "refused the login of kim: 535")
		configure(`"127.0.0.1:`+port+`"`, "${{ secrets.MAIL }}")
		d.expect(0, send, "@example.com>")
		if received.Scan(); received.Text() != want {
			t.Errorf("%s:\n got %s\nwant %s", security, received.Text(), want)
		}
	}
}
