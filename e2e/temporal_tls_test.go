//go:build e2e && unix

package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"math/big"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"time"
)

// front stands before the development server, which has no TLS. It wants the certificate in ax.pem, which is also its own, and a key.
func (m team) front(key string) (address string) {
	private, keyErr := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), DNSNames: []string{"temporal.test"}, NotAfter: time.Now().Add(time.Hour)}
	certificate, certErr := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	encoded, encodeErr := x509.MarshalPKCS8PrivateKey(private)
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded})...)
	pair, pairErr := tls.X509KeyPair(both, both)
	if err := errors.Join(keyErr, certErr, encodeErr, pairErr); err != nil {
		m.Fatal(err)
	}
	m.put("ax.pem", string(both))

	plain := &http.Transport{Protocols: new(http.Protocols)}
	plain.Protocols.SetUnencryptedHTTP2(true)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: m.server.Address})
	proxy.Transport, proxy.ErrorHandler = plain, func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	front := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+key {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	front.EnableHTTP2, front.TLS = true, &tls.Config{Certificates: []tls.Certificate{pair}, ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: x509.NewCertPool()}
	front.TLS.ClientCAs.AddCert(pair.Leaf)
	front.Config.ErrorLog = log.New(io.Discard, "", 0)
	front.StartTLS()
	m.Cleanup(front.Close)
	return front.Listener.Addr().String()
}

func testTLSAndKey(m team) {
	const key = "key-4c1d9e77b2"
	untrusted := []string{"--temporal", m.front(key), "--queue", m.queue, "--tls-cert", "ax.pem", "--tls-server-name", "temporal.test"}
	flags := append([]string{"--tls-ca", "ax.pem"}, untrusted...)
	m.put("p.yaml", "states:\n  a: {run: 'echo key=${TEMPORAL_API_KEY:-none}'}\n  b: {ask: Fine}\n")
	worker := m.elsewhere().start([]string{"TEMPORAL_API_KEY=" + key}, append([]string{"worker"}, flags...)...)
	worker.shows("working for")

	m.storeSecret("TEMPORAL", key)
	m.ax(append([]string{"play", "p.yaml"}, flags...)...).ends(1, "403")
	m.ax(append([]string{"play", "p.yaml", "--api-key-secret", "TEMPORAL"}, untrusted...)...).ends(1, "unknown authority")
	m.ax(append([]string{"play", "p.yaml", "--api-key-secret", "TEMPORAL"}, flags...)...).ends(3, "key=none")
	m.ax("answer", "last", "yes").ends(0)
}
