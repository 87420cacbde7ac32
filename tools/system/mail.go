package system

import (
	"cmp"
	"context"
	"fmt"
	"net/mail"
	"slices"
	"strings"
	"time"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/network"
	"ax/tools"
)

const emailSend = "email_send"

type mailArgs struct {
	To          []string      `json:"to"`
	Cc          []string      `json:"cc,omitempty"`
	Bcc         []string      `json:"bcc,omitempty"`
	Subject     string        `json:"subject"`
	Body        string        `json:"body" doc:"Plain text"`
	HTML        string        `json:"html,omitempty" doc:"The same as HTML"`
	Attachments []string      `json:"attachments,omitempty" path:"read"`
	Timeout     time.Duration `json:"timeout" default:"5m"`
}

type mailResult struct {
	MessageID  string   `json:"message_id"`
	Recipients []string `json:"recipients"`
}

func (s *Session) mailTool() *tools.Tool {
	tool := tools.New(spec(emailSend, tools.Network, "Send an email, with attachments."), s.sendMail)
	tool.Preview = tools.PreviewWith(previewMail)
	tool.Subject = func(given value.Map) string {
		var args mailArgs
		err := value.Into(given, &args)
		to, addressErr := args.recipients()
		switch domains := to.domains(); {
		case err != nil, addressErr != nil:
			return "(no domain)"
		case len(domains) == 1:
			return domains[0]
		default: // bracketed, so that *.example.com cannot allow all of them by the last
			return "(" + strings.Join(domains, " ") + ")"
		}
	}
	return tool
}

type recipients struct{ to, cc, bcc []*mail.Address }

func (a mailArgs) recipients() (r recipients, err error) {
	var errs [3]error
	r.to, errs[0] = parseAddresses("to", a.To)
	r.cc, errs[1] = parseAddresses("cc", a.Cc)
	r.bcc, errs[2] = parseAddresses("bcc", a.Bcc)
	if err = cmp.Or(errs[:]...); err == nil && len(r.all()) == 0 {
		err = failure.New(failure.Input, "the mail has no recipient")
	}
	return r, err
}

func (r recipients) all() (addresses []string) {
	for _, address := range slices.Concat(r.to, r.cc, r.bcc) {
		if !slices.Contains(addresses, address.Address) {
			addresses = append(addresses, address.Address)
		}
	}
	return addresses
}

func (r recipients) domains() (domains []string) {
	for _, address := range r.all() {
		domains = append(domains, domainOf(address))
	}
	return slices.Compact(slices.Sorted(slices.Values(domains)))
}

func domainOf(address string) string {
	return network.HostName(address[strings.LastIndexByte(address, '@')+1:])
}

// parseAddresses takes entries that may themselves be lists, with commas or with Outlook's semicolons.
func parseAddresses(field string, entries []string) (addresses []*mail.Address, err error) {
	for _, entry := range entries {
		if entry = strings.Trim(entry, " \t\r\n;,"); entry == "" {
			continue
		}
		parsed, err := mail.ParseAddressList(strings.ReplaceAll(entry, ";", ","))
		// A server may pass a@b@c, a%b@c and b!a@c on to b, which no rule would have seen.
		routed := func(a *mail.Address) bool {
			return strings.ContainsAny(a.Address[:strings.LastIndexByte(a.Address, '@')], `@%!<>" `) || hasControl(a.Name)
		}
		if err != nil || hasControl(entry) || slices.ContainsFunc(parsed, routed) {
			return nil, failure.New(failure.Input, "%s: %q is not an address like kim@example.com or Kim <kim@example.com>", field, entry)
		}
		addresses = append(addresses, parsed...)
	}
	return addresses, nil
}

func hasControl(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\t' })
}

func previewMail(_ context.Context, _ *tools.Call, args mailArgs) (tools.Preview, error) {
	var text strings.Builder
	names := []string{"To", "Cc", "Bcc", "Subject", "Attached"}
	for i, list := range [][]string{args.To, args.Cc, args.Bcc, {args.Subject}, args.Attachments} {
		if len(list) > 0 {
			fmt.Fprintf(&text, "%s: %s\n", names[i], strings.Join(list, ", "))
		}
	}
	if text.WriteString("\n" + args.Body); args.HTML != "" {
		text.WriteString("\n\nAs HTML:\n" + args.HTML)
	}
	return tools.Preview{Text: text.String()}, nil
}

func (s *Session) sendMail(ctx context.Context, call *tools.Call, args mailArgs) (*mailResult, error) {
	to, err := args.recipients()
	if err != nil {
		return nil, err
	}
	for _, domain := range to.domains() {
		if err := s.denied(ctx, call, emailSend, domain); err != nil {
			return nil, err
		}
	}
	server, sender, err := s.mailServer()
	if err != nil {
		return nil, err
	}
	id, message, err := compose(call, args, sender, to)
	if err != nil {
		return nil, err
	}
	ctx, cancel, err := within(ctx, args.Timeout, "the mail")
	if err != nil {
		return nil, err
	}
	defer cancel()
	if err := server.deliver(ctx, call, sender.Address, to.all(), message); err != nil {
		return nil, err
	}
	return &mailResult{id, to.all()}, nil
}

func (s *Session) mailServer() (server MailServer, sender *mail.Address, err error) {
	if s.Mail != nil {
		if server, err = s.Mail(); err != nil {
			return server, nil, err
		}
	}
	if server.Host == "" {
		return server, nil, failure.New(failure.Input, `no mail server is set: ax config set mail "{host: smtp.example.com, from: you@example.com}"`)
	}
	senders, err := parseAddresses("mail.from in config.yaml", []string{cmp.Or(server.From, server.User)})
	if len(senders) != 1 {
		return server, nil, cmp.Or[error](err, failure.New(failure.Input, "mail.from in config.yaml must be one address: the sender's"))
	}
	return server, senders[0], nil
}
