import { reducedMotion, svg } from "../dom.js";

// The side view, in metres. The hoop is at x = 0, and a thrower at minus its distance.
const frame = { left: -6.3, right: 1.5, top: 5.9 }, scale = 44;
const across = x => (x - frame.left) * scale, down = y => (frame.top - y) * scale;
export const radians = degrees => degrees * Math.PI / 180;

// hoopSpeed is that at which a throw passes the hoop's centre on its way down, or NaN.
function hoopSpeed({ distance, angle }, ball) {
  const slope = Math.tan(radians(angle)), rise = ball.hoop_height - ball.release_height;
  return distance * slope > 2 * rise ? distance * Math.sqrt(ball.gravity * (1 + slope * slope) / (2 * (distance * slope - rise))) : NaN;
}

// flight returns points of a throw's path, until it falls to a height or leaves the frame.
function flight({ distance, angle, speed }, ball, floor) {
  const forward = speed * Math.cos(radians(angle)), up = speed * Math.sin(radians(angle)), parts = 40;
  const fall = (up + Math.sqrt(Math.max(0, up * up + 2 * ball.gravity * (ball.release_height - floor)))) / ball.gravity;
  const time = Math.min(fall, (distance + frame.right - ball.ball_radius) / forward);
  return Array.from({ length: parts + 1 }, (_, i) => time * i / parts)
    .map(t => [across(forward * t - distance), down(ball.release_height + up * t - ball.gravity * t * t / 2)]);
}

// The rules draw only a hit or a miss, so the tremor that led there is made up:
// a hit drops through the centre, and a miss that was aimed near it bounces off the rim.
function thrown(arc, hit, ball) {
  const to = offset => hoopSpeed({ ...arc, distance: arc.distance + offset }, ball), near = 2 * ball.hoop_radius;
  if (hit) return [...flight({ ...arc, speed: to(0) || arc.speed }, ball, ball.hoop_height), [across(0), down(ball.hoop_height - 0.55)]];
  if (!(arc.speed > (to(-near) || 0.9 * to(0)) && arc.speed < to(near))) return flight(arc, ball, ball.ball_radius);
  const onRim = flight({ ...arc, speed: to(-ball.hoop_radius) || to(0) }, ball, ball.hoop_height + ball.ball_radius), [x, y] = onRim.at(-1);
  const drop = down(ball.ball_radius) - y, bounce = Array.from({ length: 24 }, (_, i) => (i + 1) / 24);
  return [...onRim, ...bounce.map(t => [x - 1.1 * scale * t, y + drop * t * (2 * t - 1)])];
}

const line = (points, classes) => svg("polyline", { class: classes, points: points.join(" ") });

const thrower = (seat, distance, ball) => svg("g", { class: ["thrower", `tint-${seat}`], transform: `translate(${across(-distance) - 9} ${down(0)})` },
  svg("path", { d: `M-7 0 0-34 7 0M0-34V-62L9 ${-ball.release_height * scale + 4}` }), svg("circle", { cx: -2, cy: -71, r: 7 }));

function basket(ball) {
  const rim = ball.hoop_radius, y = down(ball.hoop_height), board = across(rim + 0.15);
  return svg("g", { class: "basket" },
    svg("path", { class: "post", d: `M${across(1.1)} ${down(0)}V${y - 12}H${board}M${board} ${y + 8}v-46` }),
    svg("path", { class: "net", d: `M${across(-rim)} ${y}l4 18h${2 * rim * scale - 8}l4-18M${across(-rim)} ${y}l${rim * scale} 18l${rim * scale}-18` }),
    svg("path", { class: "rim", d: `M${across(-rim)} ${y}H${board}` }));
}

// drawArc shows the last throw, if any, and the one being aimed, if any. Each has a seat and an arc.
export function drawArc(ball, last, aimed, animate) {
  const path = last && thrown(last.arc, last.hit, ball), at = ([x, y]) => `translate(${x}px, ${y}px)`;
  const marker = path && svg("circle", { class: "ball", r: ball.ball_radius * scale + 1, transform: `translate(${path.at(-1)})` });
  if (marker && animate && !reducedMotion()) marker.animate({ transform: path.map(at) }, { duration: 650 });
  return svg("svg", { class: "arc", viewBox: `0 0 ${across(frame.right)} ${down(-0.25)}`, role: "img", "aria-label": "The ball's arc, from the side" },
    svg("rect", { class: "floor", x: "-100%", y: down(0), width: "300%", height: 0.25 * scale }),
    last && svg("g", { opacity: aimed ? 0.45 : 1 }, thrower(last.seat, last.arc.distance, ball), line(path, ["path", last.hit ? "hit" : "miss"]), marker),
    basket(ball),
    aimed && [thrower(aimed.seat, aimed.arc.distance, ball), line(flight(aimed.arc, ball, ball.ball_radius), "aim")]);
}
