//go:build unix

package autostart

import "errors"

func setRunValue(string, string) error { return errors.ErrUnsupported }

func removeRunValue(string) (bool, error) { return false, errors.ErrUnsupported }
