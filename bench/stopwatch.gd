# Each Godot project links to this file and autoloads it. It runs first in a frame, so the time between two calls is a
# whole frame. After --ticks=N frames it prints their median and the scene's checksum, and quits.
extends Node

var _ticks := 60
var _stamps_usec := []


func _ready() -> void:
	for argument in OS.get_cmdline_args():
		if argument.begins_with("--ticks="):
			_ticks = int(argument.trim_prefix("--ticks="))


func _process(_dt: float) -> void:
	_stamps_usec.append(OS.get_ticks_usec())
	if _stamps_usec.size() == _ticks + 1:
		print("milliseconds ", _median_usec() / 1000.0)
		print("checksum ", PoolStringArray(get_tree().current_scene.checksum()).join(" "))
		get_tree().quit()


func _median_usec() -> int:
	var durations := []
	for tick in _ticks:
		durations.append(_stamps_usec[tick + 1] - _stamps_usec[tick])
	durations.sort()
	return durations[_ticks / 2]
