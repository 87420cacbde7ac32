package temporal

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"

	"ax/engine/failure"
	"ax/internal/app"
)

// KeyVariable holds the API key, unless a stored secret does.
const KeyVariable = "TEMPORAL_API_KEY"

const callPatience = 10 * time.Second

// Connection is a queue on a server that has answered.
type Connection struct {
	app    *app.App
	queue  app.Queue
	client client.Client
}

// Connect reaches the server through ax's dialer. It takes the API key out of the environment, so that no step inherits it.
func Connect(ctx context.Context, a *app.App, queue app.Queue, logs slog.Handler) (*Connection, error) {
	key := os.Getenv(KeyVariable)
	_ = os.Unsetenv(KeyVariable)
	dialer, err := a.Dialer(queue)
	if err == nil && queue.KeySecret != "" {
		key, err = a.SecretValue(queue.KeySecret)
	}
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, callPatience)
	defer cancel()
	unreachable := func(err error) error {
		return fmt.Errorf("cannot reach Temporal at %s: %w", queue.Address, err)
	}
	// gRPC would bury the dialer's own words.
	probe, err := dialer.DialContext(ctx, "tcp", queue.Address)
	if _, refused := errors.AsType[*failure.Error](err); refused {
		return nil, err
	} else if err != nil {
		return nil, unreachable(err)
	}
	probe.Close()
	reconnect := backoff.DefaultConfig
	reconnect.BaseDelay, reconnect.MaxDelay = 200*time.Millisecond, 2*time.Second
	options := client.Options{
		// With passthrough the name goes to the dialer, and gRPC looks up nothing by itself.
		HostPort: "passthrough:///" + queue.Address, Namespace: queue.Namespace, Logger: log.NewStructuredLogger(slog.New(logs)),
		WorkerHeartbeatInterval: -1, // these describe the machine to the server
		ConnectionOptions: client.ConnectionOptions{GrpcCompression: &client.GrpcCompressionNone{}, DialOptions: []grpc.DialOption{
			grpc.WithContextDialer(func(ctx context.Context, address string) (net.Conn, error) {
				return dialer.DialContext(ctx, "tcp", address)
			}),
			grpc.WithConnectParams(grpc.ConnectParams{Backoff: reconnect, MinConnectTimeout: callPatience}),
		}},
	}
	if key != "" {
		options.Credentials = client.NewAPIKeyStaticCredentials(key)
	}
	if queue.TLS || cmp.Or(key, queue.CAFile, queue.CertFile, queue.KeyFile, queue.ServerName) != "" {
		if options.ConnectionOptions.TLS, err = tlsConfig(queue); err != nil {
			return nil, err
		}
	}
	c := &Connection{app: a, queue: queue}
	if c.client, err = client.DialContext(ctx, options); err != nil {
		return nil, unreachable(err)
	}
	_, err = c.client.WorkflowService().DescribeNamespace(ctx, &workflowservice.DescribeNamespaceRequest{Namespace: queue.Namespace})
	if _, missing := errors.AsType[*serviceerror.NamespaceNotFound](err); missing {
		err = fmt.Errorf("Temporal at %s has no namespace %q: choose one with --namespace", queue.Address, queue.Namespace)
	} else if err != nil {
		err = fmt.Errorf("Temporal at %s does not open the namespace %q: %w", queue.Address, queue.Namespace, err)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Close ends the connection.
func (c *Connection) Close() { c.client.Close() }

func tlsConfig(queue app.Queue) (*tls.Config, error) {
	config := &tls.Config{ServerName: queue.ServerName}
	if queue.CAFile != "" {
		certificates, err := os.ReadFile(queue.CAFile)
		if err != nil {
			return nil, fmt.Errorf("--tls-ca: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(certificates) {
			return nil, fmt.Errorf("--tls-ca: %s holds no certificate in PEM form", queue.CAFile)
		}
	}
	if queue.CertFile != "" {
		pair, err := tls.LoadX509KeyPair(queue.CertFile, cmp.Or(queue.KeyFile, queue.CertFile))
		if err != nil {
			return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}
