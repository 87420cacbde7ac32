package system

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/smtp"
	"net/textproto"
	"slices"
	"strconv"
	"strings"

	"ax/engine/failure"
	"ax/tools"
)

// MailServer is the mail key of config.yaml.
type MailServer struct {
	Host     string `json:"host"`
	Port     int    `json:"port,omitempty"`
	Security string `json:"security,omitempty" enum:"starttls,tls,none"`
	User     string `json:"user,omitempty"`
	Password string `json:"password,omitempty"`
	From     string `json:"from,omitempty"`
}

const implicitTLSPort = 465

func (s MailServer) address() string {
	usual := map[string]int{"tls": implicitTLSPort, "none": 25}
	return net.JoinHostPort(s.Host, strconv.Itoa(cmp.Or(s.Port, usual[s.Security], 587)))
}

// deliver sends to all of the recipients, or to none.
func (s MailServer) deliver(ctx context.Context, call *tools.Call, from string, to []string, message []byte) error {
	conn, err := call.Network.DialContext(ctx, "tcp", s.address())
	if err != nil {
		return networkFailure(ctx, s.address(), err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	client, err := s.greet(conn)
	if err == nil {
		err = refusalOf("the sender "+from, client.Mail(from))
	}
	for i := 0; i < len(to) && err == nil; i++ {
		err = refusalOf("the recipient "+to[i]+", so nothing was sent", client.Rcpt(to[i]))
	}
	if err != nil {
		return networkFailure(ctx, s.address(), err)
	}
	if err := call.Touch(); err != nil {
		return err
	}
	body, err := client.Data()
	if err == nil {
		if _, err = body.Write(message); err == nil {
			err = body.Close()
		}
	}
	if _, answered := errors.AsType[*textproto.Error](err); err != nil && !answered {
		return fmt.Errorf("%s did not confirm the mail, which may or may not have been sent: %w", s.address(), cmp.Or(context.Cause(ctx), err))
	}
	_ = client.Quit() // the mail's fate is settled
	return refusalOf("the mail", err)
}

func refusalOf(what string, err error) error {
	reply, ok := errors.AsType[*textproto.Error](err)
	if !ok {
		return err
	}
	kind := failure.Tool
	if reply.Code/100 == 4 {
		kind = failure.Unavailable
	}
	return failure.New(kind, "the mail server refused %s: %d %s", what, reply.Code, reply.Msg)
}

// greet secures the connection, and logs in.
func (s MailServer) greet(conn net.Conn) (*smtp.Client, error) {
	peer, _ := netip.ParseAddrPort(conn.RemoteAddr().String())
	local, security := peer.Addr().Unmap().IsLoopback(), s.Security
	switch {
	case security == "" && s.Port == implicitTLSPort:
		security = "tls"
	case security == "" && !local:
		security = "starttls"
	case security == "none" && s.User != "" && !local:
		return nil, failure.New(failure.Denied, "ax sends no password over plain text: set mail.security to starttls or tls, or remove mail.user")
	}
	settings := &tls.Config{ServerName: s.Host}
	if security == "tls" {
		conn = tls.Client(conn, settings)
	}
	client, err := smtp.NewClient(conn, s.Host)
	if err == nil {
		err = client.Hello("localhost")
	}
	if err == nil && security == "starttls" {
		if offered, _ := client.Extension("STARTTLS"); !offered {
			return nil, fmt.Errorf("%s offers no STARTTLS: to send unencrypted and without a password, set mail.security to none", s.address())
		}
		err = client.StartTLS(settings)
	}
	if err != nil || s.User == "" {
		return client, refusalOf("the connection", err)
	}
	return client, refusalOf("the login of "+s.User, client.Auth(&login{unsent: []string{s.User, s.Password}}))
}

// login speaks PLAIN, and LOGIN for Exchange, which net/smtp lacks.
type login struct{ unsent []string }

func (l *login) Start(server *smtp.ServerInfo) (string, []byte, error) {
	switch {
	case slices.Contains(server.Auth, "PLAIN"):
		return "PLAIN", []byte("\x00" + strings.Join(l.unsent, "\x00")), nil
	case slices.Contains(server.Auth, "LOGIN"):
		return "LOGIN", nil, nil
	}
	return "", nil, fmt.Errorf("the mail server takes no login by PLAIN or LOGIN here (it offers: %s)", cmp.Or(strings.Join(server.Auth, " "), "none"))
}

func (l *login) Next(_ []byte, more bool) (answer []byte, err error) {
	if more && len(l.unsent) == 0 {
		return nil, errors.New("the mail server asks for more than a name and a password")
	} else if more {
		answer, l.unsent = []byte(l.unsent[0]), l.unsent[1:]
	}
	return answer, nil
}
