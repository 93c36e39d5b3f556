extends Spatial

var target: Spatial
var axis := Vector3(0.0, 0.8, 0.6)
var rate := 0.5


func _process(dt: float) -> void:
	var position := translation
	var tangent := axis.cross(position - target.translation)
	translation = position + tangent * (rate * dt)
