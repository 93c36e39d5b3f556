extends Spatial

var target: Spatial
var home := Vector3.ZERO
var fear_radius := 12.0


func _process(dt: float) -> void:
	var position := translation
	var away := position - target.translation
	if away.length() < fear_radius:
		translation = position + away.normalized() * (3.0 * dt)
	else:
		translation = position.linear_interpolate(home, 0.2 * dt)
