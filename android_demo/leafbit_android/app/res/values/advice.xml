<?xml version="1.0" encoding="utf-8"?>
<!-- Model-written. No agronomist has reviewed it. -->
<resources>
  <string name="crop_apple">Apple</string>
  <string name="crop_blueberry">Blueberry</string>
  <string name="crop_cherry">Cherry</string>
  <string name="crop_corn">Maize</string>
  <string name="crop_grape">Grape</string>
  <string name="crop_orange">Orange</string>
  <string name="crop_peach">Peach</string>
  <string name="crop_pepper">Pepper</string>
  <string name="crop_potato">Potato</string>
  <string name="crop_raspberry">Raspberry</string>
  <string name="crop_soybean">Soybean</string>
  <string name="crop_squash">Squash</string>
  <string name="crop_strawberry">Strawberry</string>
  <string name="crop_tomato">Tomato</string>
  <string name="do_healthy">Keep checking each week, under the leaves too. If the plant still does poorly, ask an adviser.</string>
  <string name="do_fungus">Remove sick and fallen leaves. Let air through the plants, and water the soil, not the leaves. Ask an adviser if it spreads.</string>
  <string name="do_maize">Ask an adviser if it reaches the upper leaves before the grain fills. Next season, change the crop or sow a resistant variety.</string>
  <string name="do_blight">This can destroy a field in days. Ask an adviser today. Pull up sick plants, bury them, and keep the leaves dry.</string>
  <string name="do_bacteria">Do not work among wet plants. Clean your tools, remove sick leaves, and use clean seed. Ask an adviser if it spreads.</string>
  <string name="do_virus">No spray cures a virus. Have an adviser confirm it, then remove the sick plants. Wash hands and tools, and choose a resistant variety next time.</string>
  <string name="do_mites">Rinse the undersides of the leaves, and keep the plants watered. Insect sprays can make mites worse, so ask an adviser first.</string>
  <string name="do_wood">Mark the vine, and prune it last, in dry weather. Ask an adviser whether to cut it back or replace it.</string>
  <string name="do_greening">Only a laboratory can confirm this. Tell an adviser or the plant health service, and do not move plants or cuttings.</string>
  <string name="do_other">Ask an adviser what to do.</string>

  <!-- The name, the signs and the advice for labels that end in the words after "about_". -->
  <string-array name="about_healthy">
    <item>healthy</item>
    <item>No sign of the diseases that the app knows.</item>
    <item>@string/do_healthy</item>
  </string-array>
  <string-array name="about_apple_scab">
    <item>scab</item>
    <item>Velvety olive to black spots.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_black_rot">
    <item>black rot</item>
    <item>Round tan spots with a dark rim.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_cedar_apple_rust">
    <item>cedar rust</item>
    <item>Bright yellow to orange spots.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_powdery_mildew">
    <item>powdery mildew</item>
    <item>White, floury patches.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_cercospora_leaf_spot_gray_leaf_spot">
    <item>grey leaf spot</item>
    <item>Narrow grey or tan rectangles between the veins.</item>
    <item>@string/do_maize</item>
  </string-array>
  <string-array name="about_common_rust">
    <item>common rust</item>
    <item>Raised, rusty, powdery specks on both sides.</item>
    <item>@string/do_maize</item>
  </string-array>
  <string-array name="about_northern_leaf_blight">
    <item>northern leaf blight</item>
    <item>Long grey-green patches, shaped like a cigar.</item>
    <item>@string/do_maize</item>
  </string-array>
  <string-array name="about_esca_black_measles">
    <item>esca</item>
    <item>Yellow or red stripes between the veins, which dry out.</item>
    <item>@string/do_wood</item>
  </string-array>
  <string-array name="about_leaf_blight_isariopsis_leaf_spot">
    <item>leaf blight</item>
    <item>Uneven dark brown spots that run together.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_haunglongbing_citrus_greening">
    <item>citrus greening</item>
    <item>Yellow blotches that differ on the two halves of the leaf.</item>
    <item>@string/do_greening</item>
  </string-array>
  <string-array name="about_bacterial_spot">
    <item>bacterial spot</item>
    <item>Many small, dark, wet-looking spots.</item>
    <item>@string/do_bacteria</item>
  </string-array>
  <string-array name="about_early_blight">
    <item>early blight</item>
    <item>Brown spots with rings, on the older leaves first.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_late_blight">
    <item>late blight</item>
    <item>Large, dark, wet-looking patches, with white down beneath in damp weather.</item>
    <item>@string/do_blight</item>
  </string-array>
  <string-array name="about_leaf_scorch">
    <item>leaf scorch</item>
    <item>Many small purple spots, and then dry edges.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_leaf_mold">
    <item>leaf mould</item>
    <item>Pale yellow patches above, and olive mould beneath.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_septoria_leaf_spot">
    <item>Septoria leaf spot</item>
    <item>Many small round spots with grey centres.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_spider_mites_two_spotted_spider_mite">
    <item>spider mites</item>
    <item>Fine pale speckles, with thin webs beneath.</item>
    <item>@string/do_mites</item>
  </string-array>
  <string-array name="about_target_spot">
    <item>target spot</item>
    <item>Brown spots with pale centres and faint rings.</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_tomato_yellow_leaf_curl_virus">
    <item>yellow leaf curl virus</item>
    <item>Small leaves that curl up, with yellow edges. Whiteflies carry it.</item>
    <item>@string/do_virus</item>
  </string-array>
  <string-array name="about_tomato_mosaic_virus">
    <item>mosaic virus</item>
    <item>Light and dark green mottling, and narrow or crinkled leaves.</item>
    <item>@string/do_virus</item>
  </string-array>
</resources>
