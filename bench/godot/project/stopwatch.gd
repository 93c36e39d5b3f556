# An autoload, so it runs first in a frame and the time between two calls is a whole frame. After --ticks=N frames it
# prints their median and the scene's checksum, writes the picture to --screenshot=FILE if that is given, and quits.
extends Node

var _ticks := 60
var _screenshot := ""
var _stamps_usec: Array[int] = []


func _ready() -> void:
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--ticks="):
			_ticks = int(argument.trim_prefix("--ticks="))
		elif argument.begins_with("--screenshot="):
			_screenshot = argument.trim_prefix("--screenshot=")
	# Cairn is timed off screen, so Godot does not pay for copying each frame to the X server either.
	var viewport := get_viewport().get_viewport_rid()
	RenderingServer.viewport_attach_to_screen(viewport, Rect2(), DisplayServer.INVALID_WINDOW_ID)
	RenderingServer.viewport_set_update_mode(viewport, RenderingServer.VIEWPORT_UPDATE_ALWAYS)


func _process(_dt: float) -> void:
	_stamps_usec.append(Time.get_ticks_usec())
	if _stamps_usec.size() == _ticks + 1:
		print("milliseconds ", _median_usec() / 1000.0)
		print("checksum ", " ".join(get_tree().current_scene.checksum()))
		if _screenshot:
			get_viewport().get_texture().get_image().save_png(_screenshot)
		get_tree().quit()


func _median_usec() -> int:
	var durations: Array[int] = []
	for tick in _ticks:
		durations.append(_stamps_usec[tick + 1] - _stamps_usec[tick])
	durations.sort()
	return durations[_ticks / 2]
