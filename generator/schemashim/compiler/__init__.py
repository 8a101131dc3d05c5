"""From a contract to plain operations, or to refusals."""
