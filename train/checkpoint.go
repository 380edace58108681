package train

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/models"
)

func saveCheckpoint(path string, net *models.Network, optimizer *models.Optimizer, meta rundir.Meta) error {
	notes, err := json.Marshal(meta)
	if err != nil {
		return err
	}
	if err := safefile.MkdirAll(filepath.Dir(path)); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, safefile.Cause(err))
	}
	return (&models.Checkpoint{Network: net, Optimizer: optimizer, Meta: notes}).Save(path)
}
