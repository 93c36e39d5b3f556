extends Spatial

var target: Spatial
var offset := Vector3(0.0, 2.0, 4.0)
var sharpness := 1.5


func _process(dt: float) -> void:
	var blend := 1.0 - exp(-sharpness * dt)
	translation = translation.linear_interpolate(target.translation + offset, blend)
