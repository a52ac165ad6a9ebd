<?xml version="1.0" encoding="utf-8"?>
<resources>
  <string name="app_name" translatable="false">leafbit</string>
  <string name="take">Take a photo</string>
  <string name="pick">Pick a photo</string>
  <string name="hint">Photograph one leaf in daylight. Fill the picture with it, and hold still.</string>
  <string name="chosen_crop">Crop: %s</string>
  <string name="any_crop">Any</string>
  <string name="crop_and_condition">%1$s: %2$s</string>
  <string name="photo">Your last photo</string>
  <string name="sureness">%s sure</string>
  <string name="runners_up">It could also be:</string>
  <string name="photos_used">Photos that could be used: %1$d of %2$d</string>
  <string name="no_answer">No answer</string>
  <string name="unreviewed">No agronomist has reviewed this advice. Ask an adviser before you spray.</string>
  <string name="more">For a surer answer, add another leaf of the same plant.</string>
  <string name="take_more">Take another leaf</string>
  <string name="pick_more">Pick another leaf</string>
  <string name="history">History</string>
  <string name="benchmark">Speed test</string>
  <string name="footer">Photos stay on this phone. An answer can be wrong.</string>
  <string name="empty">Nothing is here yet.</string>
  <string name="share">Share as CSV</string>
  <string name="delete">Delete</string>
  <string name="delete_all">Delete all</string>
  <string name="delete_one">Delete this entry?</string>
  <string name="delete_every">Delete the whole history?</string>
  <string name="again">Run again</string>
  <string name="times">Median: %1$.2f ms\n95th percentile: %2$.2f ms\nOne thread. The self-check passed.</string>
  <string name="working">Working…</string>
  <string name="problem_model">The model failed its self-check on this phone, so the app gives no answers. Install it again, or tell whoever gave it to you.</string>
  <string name="problem_photo">That photo could not be read. Try another, or free some space on the phone.</string>
  <string name="problem_storage">That could not be stored. Free some space on the phone.</string>
  <string name="problem_no_app">This phone has no app for that. Try the other button.</string>
  <string name="why_dark">The photo is too dark. Take it in daylight.</string>
  <string name="why_blank">The photo shows almost nothing. Fill the picture with one leaf.</string>
  <string name="why_blurred">The photo is blurred. Hold still, and tap the leaf to focus on it.</string>
  <string name="why_no_leaf">This does not look like a leaf that the app knows. Fill the picture with one leaf.</string>
  <string name="why_other_crop">This does not look like the crop you chose. Check the crop, or move closer to one leaf.</string>
  <string name="why_one_class">The app knows only one condition of this crop, so it cannot tell a sick plant from a healthy one. Ask an adviser.</string>
  <string name="why_mixed">The leaves point to different answers. Photograph each on its own, the sickest first.</string>
  <string name="why_unsure">The app is not sure enough. Move closer to one leaf with clear signs, on a plain background.</string>
</resources>
