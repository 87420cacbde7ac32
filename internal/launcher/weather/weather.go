// Package weather asks Open-Meteo for the weather of a place.
package weather

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
)

const (
	forecastServer  = "https://api.open-meteo.com"
	geocodingServer = "https://geocoding-api.open-meteo.com"
	keptFor         = 20 * time.Minute
)

// Report is the weather now, and today's range, in °C.
type Report struct {
	Place       string  `json:"place"`
	Summary     string  `json:"summary"`
	Icon        string  `json:"icon"` // clear, partly-cloudy, cloudy, fog, rain, snow or thunder
	Temperature float64 `json:"temperature"`
	High        float64 `json:"high"`
	Low         float64 `json:"low"`
	Humidity    int     `json:"humidity"`
	Credit      string  `json:"credit"` // the data's licence asks that it be shown
}

// Service remembers its last report. The zero value works.
type Service struct {
	mutex   sync.Mutex
	asked   [2]string
	fetched time.Time
	report  Report
}

// Report takes a town or "latitude, longitude". An empty server is the public one.
func (s *Service) Report(ctx context.Context, client *http.Client, place, server string) (Report, error) {
	if place = strings.TrimSpace(place); place == "" {
		return Report{}, errors.New("set launcher.weather.place to a town, such as Seoul")
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	asked := [2]string{place, server}
	if s.asked == asked && time.Since(s.fetched) < keptFor {
		return s.report, nil
	}
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	where, err := locate(ctx, client, place, server)
	if err != nil {
		return Report{}, err
	}
	report, err := forecast(ctx, client, where, server)
	if err == nil {
		s.asked, s.fetched, s.report = asked, time.Now().Round(0), report // by the wall clock, which runs on during sleep
	}
	return report, err
}

type location struct {
	Name      string  `json:"name"`
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
}

func locate(ctx context.Context, client *http.Client, place, server string) (location, error) {
	where := location{Name: place}
	if _, err := fmt.Sscanf(strings.ReplaceAll(place, " ", ""), "%g,%g", &where.Latitude, &where.Longitude); err == nil {
		return where, nil
	}
	query := url.Values{"name": {place}, "count": {"1"}}
	if strings.ContainsFunc(place, func(r rune) bool { return unicode.Is(unicode.Hangul, r) }) {
		query.Set("language", "ko")
	}
	var reply struct {
		Results []location `json:"results"`
	}
	if err := get(ctx, client, cmp.Or(server, geocodingServer), "/v1/search", query, &reply); err != nil {
		return where, err
	}
	if len(reply.Results) == 0 {
		return where, fmt.Errorf("the weather service knows no place called %q: give its English name, or its latitude and longitude, as in \"37.57, 126.98\"", place)
	}
	return reply.Results[0], nil
}

func forecast(ctx context.Context, client *http.Client, where location, server string) (Report, error) {
	var reply struct {
		Current struct {
			Temperature *float64 `json:"temperature_2m"`
			Humidity    float64  `json:"relative_humidity_2m"`
			Code        *int     `json:"weather_code"`
		} `json:"current"`
		Daily struct {
			High [1]*float64 `json:"temperature_2m_max"`
			Low  [1]*float64 `json:"temperature_2m_min"`
		} `json:"daily"`
	}
	if err := get(ctx, client, cmp.Or(server, forecastServer), "/v1/forecast", url.Values{
		"latitude": {strconv.FormatFloat(where.Latitude, 'f', 2, 64)}, "longitude": {strconv.FormatFloat(where.Longitude, 'f', 2, 64)},
		"current": {"temperature_2m,relative_humidity_2m,weather_code"}, "daily": {"temperature_2m_max,temperature_2m_min"},
		"timezone": {"auto"}, "forecast_days": {"1"},
	}, &reply); err != nil {
		return Report{}, err
	}
	now, today := reply.Current, reply.Daily
	if now.Temperature == nil || now.Code == nil || today.High[0] == nil || today.Low[0] == nil {
		return Report{}, fmt.Errorf("the weather service has no figures for %s", where.Name)
	}
	summary, icon := describe(*now.Code)
	return Report{where.Name, summary, icon, *now.Temperature, *today.High[0], *today.Low[0], int(now.Humidity), "Open-Meteo.com"}, nil
}

func get(ctx context.Context, client *http.Client, server, path string, query url.Values, into any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(server, "/")+path+"?"+query.Encode(), nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	body := json.NewDecoder(io.LimitReader(response.Body, 1<<20))
	if response.StatusCode != http.StatusOK {
		var refusal struct {
			Reason string `json:"reason"`
		}
		_ = body.Decode(&refusal)
		return fmt.Errorf("the weather service refused: %s", cmp.Or(refusal.Reason, response.Status))
	}
	if err := body.Decode(into); err != nil {
		return fmt.Errorf("the reply of %s is not a weather service's: %w", request.URL.Host, err)
	}
	return nil
}

// describe reads a WMO weather code.
func describe(code int) (summary, icon string) {
	switch {
	case code <= 1:
		return "Clear", "clear"
	case code == 2:
		return "Partly cloudy", "partly-cloudy"
	case code < 45:
		return "Overcast", "cloudy"
	case code < 50:
		return "Fog", "fog"
	case code < 60:
		return "Drizzle", "rain"
	case code < 70:
		return "Rain", "rain"
	case code < 80, code == 85, code == 86:
		return "Snow", "snow"
	case code < 95:
		return "Showers", "rain"
	}
	return "Thunderstorm", "thunder"
}
