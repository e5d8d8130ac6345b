package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"
)

// mock is moto, behind a proxy that counts the requests that change nothing.
type mock struct {
	moto  *exec.Cmd
	proxy *httptest.Server
	reads atomic.Int64
}

func startMock() (*mock, error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := free.Addr().String()
	host, port, _ := net.SplitHostPort(address)
	m := &mock{moto: exec.Command("moto_server", "-H", host, "-p", port)}
	if err := errors.Join(free.Close(), m.moto.Start()); err != nil {
		return nil, err
	}
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
	m.proxy = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.Header.Get("X-Amz-Target"), ".PutParameter") {
			m.reads.Add(1)
		}
		forward.ServeHTTP(w, r)
	}))
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		if connection, err := net.Dial("tcp", address); err == nil {
			return m, connection.Close()
		}
	}
	m.stop()
	return nil, errors.New("moto_server did not start")
}

func (m *mock) stop() {
	m.proxy.Close()
	_ = m.moto.Process.Kill()
	_ = m.moto.Wait() // it reports only the kill
}

// replaceAWS keeps this process's children from any real account.
func (m *mock) replaceAWS(cacheDir string) (err error) {
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "AWS_") {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": m.proxy.URL, "AWS_EC2_METADATA_DISABLED": "true", "AWS_REGION": "us-east-1",
		"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
		"CHECKPOINT_DISABLE": "1", "TFSIFT_CACHE_DIR": cacheDir,
	} {
		err = errors.Join(err, os.Setenv(name, value))
	}
	return err
}

func (m *mock) ssm(operation, format string, values ...any) (string, error) {
	request, err := http.NewRequest(http.MethodPost, m.proxy.URL, strings.NewReader(fmt.Sprintf(format, values...)))
	if err != nil {
		return "", err
	}
	request.Header.Set("X-Amz-Target", "AmazonSSM."+operation)
	request.Header.Set("Content-Type", "application/x-amz-json-1.1")
	// The mock reads the service from the signature's scope.
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=test/20240101/us-east-1/ssm/aws4_request, SignedHeaders=host, Signature=0")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s: %s", operation, answer)
	}
	return string(answer), err
}
