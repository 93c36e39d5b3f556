extends Spatial

var target: Spatial
var velocity := Vector3.ZERO
var top_speed := 4.0


func _process(dt: float) -> void:
	var position := translation
	velocity += (target.translation - position).normalized() * (6.0 * dt)
	var speed := velocity.length()
	if speed > top_speed:
		velocity *= top_speed / speed
	translation = position + velocity * dt
