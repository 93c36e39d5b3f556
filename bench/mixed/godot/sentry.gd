extends Spatial

var target: Spatial
var gaze := Vector3(0.0, 0.0, -1.0)
var view_cosine := 0.7


func _process(dt: float) -> void:
	var position := translation
	var bearing := (target.translation - position).normalized()
	gaze = gaze.linear_interpolate(bearing, 2.0 * dt).normalized()
	if gaze.dot(bearing) > view_cosine:
		translation = position + gaze * (2.0 * dt)
