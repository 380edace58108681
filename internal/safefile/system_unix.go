//go:build !windows

package safefile

import (
	"errors"
	"os"
	"syscall"
)

func open(path string) (*os.File, error) { return os.Open(path) }

func rename(from, to string) error { return os.Rename(from, to) }

// busy is never true here, where an open file can be replaced and deleted.
func busy(error) bool { return false }

func badName(err error) bool { return errors.Is(err, syscall.ENAMETOOLONG) }

func flushFolder(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// lostWrite tells a disk's failure from that of a file system which cannot sync a folder.
func lostWrite(err error) bool { return errors.Is(err, syscall.EIO) || errors.Is(err, syscall.ENOSPC) }
