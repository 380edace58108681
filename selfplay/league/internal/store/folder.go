package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/selfplay/internal/actor"
	"github.com/gry/gry/selfplay/internal/matchjob"
)

// syncInterval bounds what a power cut loses. A kill loses nothing that was added.
const syncInterval = 5 * time.Second

// Games returns the path of the dataset of the league in dir.
func Games(dir string) string { return filepath.Join(dir, "games") }

// Read returns the league in dir as it stands, even while a command adds to it.
func Read(dir string) (*ResultLog, error) {
	settings, err := ReadSettings(dir)
	if err != nil {
		return nil, err
	}
	results := NewResultLog(settings)
	_, err = readLog(filepath.Join(dir, logName), results, math.MaxInt)
	return results, err
}

// Folder is a persistent ResultLog that this process alone adds to. Without a
// path, it is only the ResultLog.
type Folder struct {
	*ResultLog
	dir     string
	lock    *safefile.Folder
	log     *os.File
	synced  time.Time
	dataset *datasets.Writer
	decoder *datasets.Decoder // of the jobs' blocks
	tagger  tagger
}

// Open takes dir, which holds a league or nothing. configure is given the stored
// settings, or fresh ones, and makes them what they are to be. If it fails,
// nothing has changed. header is that of the dataset, if there is to be one.
func Open(dir string, fresh Settings, header datasets.Header, configure func(*Settings) error) (_ *Folder, err error) {
	f, settings := &Folder{dir: dir, synced: time.Now()}, fresh
	lock := safefile.Lock
	if !Exists(dir) {
		lock = safefile.Claim
		if err := configure(&settings); err != nil { // before there is a folder to leave behind
			return nil, err
		}
	}
	if dir == "" {
		f.ResultLog = NewResultLog(settings)
		return f, nil
	}
	if f.lock, err = lock(dir); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			f.Close()
		}
	}()
	if Exists(dir) {
		if settings, err = ReadSettings(dir); err != nil {
			return nil, err
		}
		if err := configure(&settings); err != nil {
			return nil, err
		}
	} else if err := writeSettings(dir, settings); err != nil {
		return nil, err
	}
	if err := f.load(settings, header); err != nil {
		return nil, err
	}
	removePartials(dir)
	if err := f.Save(); err != nil {
		return nil, err
	}
	return f, nil
}

// removePartials deletes what a killed command was writing.
func removePartials(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if ownPartial.MatchString(entry.Name()) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

var ownPartial = regexp.MustCompile(`^\.(league\.json|outcomes\.log|result\.json|report\.html)\.[0-9a-f]{8}\.partial$`)

// load reads the log, and drops from it what a kill kept out of the dataset.
func (f *Folder) load(settings Settings, header datasets.Header) (err error) {
	path, limit := filepath.Join(f.dir, logName), math.MaxInt
	if settings.Record {
		if f.decoder, err = datasets.NewDecoder(header); err != nil {
			return err
		}
		if f.dataset, err = datasets.Append(Games(f.dir), header); err != nil {
			return err
		}
		f.tagger, limit = newTagger(settings), f.dataset.Summary().Episodes
		if limit < settings.Recorded {
			return input.Errorf("%s holds %d of the league's %d recorded games; restore it, or delete it to go on without recording",
				Games(f.dir), limit, settings.Recorded)
		}
	}
	f.ResultLog = NewResultLog(settings)
	repaired, err := readLog(path, f.ResultLog, limit)
	switch {
	case err != nil:
		return err
	case settings.Record && f.Episodes < settings.Recorded:
		return input.Errorf("%s is damaged: it holds %d of the league's %d games", path, f.Episodes, settings.Recorded)
	case settings.Record && f.Episodes < limit: // a power cut took more of the log than of the dataset
		if err := f.dataset.Close(); err != nil {
			return err
		}
		writer, err := datasets.AppendAfter(Games(f.dir), header, settings.Recorded)
		f.dataset = nil
		if err != nil {
			return err
		}
		if err := writer.Close(); err != nil {
			return err
		}
		return f.load(settings, header)
	case repaired != nil:
		if err := safefile.WriteBytes(path, repaired); err != nil {
			return err
		}
	}
	f.log, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	return f.logError(err)
}

func (f *Folder) logError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", filepath.Join(f.dir, logName), safefile.Cause(err))
}

// Add stores the next episodes of a pairing.
func (f *Folder) Add(result matchjob.Result) error {
	if f.log != nil && !f.keepsMoveStats() {
		result.Efforts[0].Moves, result.Efforts[1].Moves = actor.MoveStats{}, actor.MoveStats{}
	}
	if err := f.ResultLog.Add(result); err != nil || f.log == nil {
		return err
	}
	_, err := f.log.Write(appendFrame(nil, result))
	if err == nil && time.Since(f.synced) > syncInterval {
		f.synced, err = time.Now(), f.log.Sync()
	}
	if err != nil {
		return f.logError(err)
	}
	for episode, err := range result.Episodes(f.decoder) {
		if err == nil {
			f.tagger.tag(episode, result.Pairing)
			err = f.dataset.Write(episode)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Save stores the settings as they now are.
func (f *Folder) Save() error {
	if f.log == nil {
		return nil
	}
	if err := f.log.Sync(); err != nil {
		return f.logError(err)
	}
	if f.dataset != nil {
		f.Recorded = f.dataset.Summary().Episodes
	}
	return writeSettings(f.dir, f.Settings)
}

// EndGames closes the dataset, as finished or not. No more may be added.
func (f *Folder) EndGames(finished bool) (err error) {
	switch {
	case f.dataset == nil:
	case finished:
		err = f.dataset.Finish()
	default:
		err = f.dataset.Close()
	}
	return cmp.Or(err, f.Save())
}

// Close gives the folder up. It is EndGames that tells of a failure to store.
func (f *Folder) Close() {
	if f.dataset != nil {
		_ = f.dataset.Close()
	}
	if f.log != nil {
		_ = f.log.Close()
	}
	if f.lock != nil {
		f.lock.Release()
	}
}

// LostGames reports whether a league that recorded games no longer has their folder.
func LostGames(dir string, settings Settings) bool {
	_, err := os.Stat(Games(dir))
	return settings.Recorded > 0 && errors.Is(err, fs.ErrNotExist)
}
