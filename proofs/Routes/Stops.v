(** Where a back end keeps the variables of a route, at one point of its code; and the symbolic
    state that stands for every state at such a stop. All of a stop is an untrusted hint. *)
From Rung.Checker Require Export Exit.
From Rung.Routes Require Export Legs.

Record limb := { weight : Z; limb_view : view; limb_range : interval }.

(** Its value is the weighted sum of its limbs, plus a constant. Variables may share bits. *)
Record holder := { limbs : list limb; addend_of : Z }.

Definition quantity_of (h : holder) : quantity :=
  {| terms := map (fun l => (weight l, limb_view l)) (limbs h); bias := addend_of h |}.

Definition limb_ranges (h : holder) : list (view * interval) := map (fun l => (limb_view l, limb_range l)) (limbs h).

(** Constants and addresses, or the i-th of the words that the function must restore. *)
Inductive furniture := Fixed (w : Word.word) | Saved (i : nat).

Record stop := {
  stop_pc : option N;  (* [None] is the return *)
  holders : list (label * holder);
  in_use : list (location * N);
  background : list (view * furniture)
}.

Definition furniture_word (A : anchor) (o : furniture) : Word.word :=
  match o with Fixed w => if word_atoms w then w else [] | Saved i => nth i (saved A) [] end.

Definition furniture_value (base : region -> Z) (ys : list Z) (o : furniture) : Z :=
  match o with Fixed w => if word_atoms w then denote (fun _ => 0) base w else 0 | Saved i => nth i ys 0 end.

Lemma furniture_word_value e base A o :
  denote e base (furniture_word A o) = furniture_value base (map (denote e base) (saved A)) o.
Proof.
  destruct o as [w | i]; cbn [furniture_word furniture_value].
  - destruct (word_atoms w) eqn:Hclosed; [now apply denote_closed | easy].
  - symmetry. exact (map_nth (denote e base) _ [] i).
Qed.

(** A region need not be [in_use] if its background starts it: the range of a large table is slow to compute. *)
Definition furnish (st : store) (v : view) (w : Word.word) : store :=
  match place v, first_bit v, PositiveMap.find (slot (place v)) st with
  | Region k, 0%N, None => put st (Region k) {| known_bits := Some (bit_count v); held := w |}
  | _, _, _ => set_view st v w
  end.

Lemma furnish_sound L W st s v w : represents L (env W) (base W) st s ->
  denote (env W) (base W) w = raw_bits L (base W) s v -> represents L (env W) (base W) (furnish st v w) s.
Proof.
  intros Hst Hw. pose proof (set_view_sound L W st s v w Hst Hw) as Hset. unfold furnish, raw_bits in *.
  destruct (place v) as [| k]; [assumption |]. destruct (first_bit v); [| assumption].
  destruct PositiveMap.find; [assumption |]. apply (represents_put _ _ _ st s); [assumption | easy |].
  eexists. split; [reflexivity |]. intros i Hi%N.leb_le. cbn [held]. rewrite Hw. cbn [content]. compare_bits.
Qed.

Definition enter_stop (A : anchor) (here : stop) (assumed : list (view * interval)) : M store :=
  let! st := fold_store open_location (in_use here) (PositiveMap.empty _) in
  let! st := fold_store (fun st entry =>
    ret (furnish st (fst entry) (furniture_word A (snd entry)))) (background here) st in
  fold_store assume_view assumed st.

(** * Checks on the state of arrival *)

Definition all_pass {A} (test : A -> bool) (complaint : A -> error) (l : list A) : verdict unit :=
  match find (fun a => negb (test a)) l with Some a => Rejected (complaint a) | None => Accepted tt end.

Lemma all_pass_sound {A} test complaint (l : list A) u : all_pass test complaint l = Accepted u ->
  forall a, In a l -> test a = true.
Proof.
  unfold all_pass. destruct find eqn:Hnone; [easy |]. intros _ a Hin. apply negb_false_iff, (find_none _ _ Hnone _ Hin).
Qed.

Definition same_bits (v w : Word.word) : bool :=
  if word_eqb v w then true else match as_constant v, as_constant w with Some x, Some y => x =? y | _, _ => false end.

Lemma same_bits_sound e base v w : same_bits v w = true -> denote e base v = denote e base w.
Proof.
  unfold same_bits. destruct (word_eqb v w) eqn:Hsame; [now apply word_eqb_eq in Hsame as -> |].
  destruct (as_constant v) eqn:Hv, (as_constant w) eqn:Hw; try easy.
  rewrite (as_constant_sound e base _ _ Hv), (as_constant_sound e base _ _ Hw). apply Z.eqb_eq.
Qed.

Definition holds_word (st : store) (v : view) (w : Word.word) : bool :=
  match peek_view st v with Some now => same_bits now w | None => false end.

Definition pc_of (here : stop) : N := match stop_pc here with Some pc => pc | None => 0 end.

Definition check_furnished (A : anchor) (there : stop) (st : store) : verdict unit :=
  accept _ := all_pass (fun entry => if peek_view st (whole_view entry) then true else false)
    (fun entry => at_instruction (pc_of there) "what the code reads later is undefined" [at_place (fst entry)])
    (in_use there) in
  all_pass (fun entry => holds_word st (fst entry) (furniture_word A (snd entry)))
    (fun entry => at_instruction (pc_of there) "an address or a saved register has changed"
      [at_place (place (fst entry))])
    (background there).

Definition same_limb (before after : store) (old new : limb) : bool :=
  (weight old =? weight new) && included (limb_range old) (limb_range new) &&
  (bit_count (limb_view old) =? bit_count (limb_view new))%N &&
    Bool.eqb (is_signed (limb_view old)) (is_signed (limb_view new)) &&
  match peek_view before (limb_view old) with Some w => holds_word after (limb_view new) w | None => false end.

(** The limbs may have been moved. *)
Definition same_holder (before after : store) (old new : holder) : bool :=
  (addend_of old =? addend_of new) && list_eqb (same_limb before after) (limbs old) (limbs new).

Section Meaning.
  Variables (L : layout) (base : region -> Z).

  Definition holds_value (s : state) (h : holder) (z : Z) : Prop :=
    all_within L base s (limb_ranges h) /\ measure L base s (quantity_of h) = z.

  Definition furnished (ys : list Z) (here : stop) (s : state) : Prop :=
    all_open L base s (in_use here) /\
    Forall (fun entry => raw_bits L base s (fst entry) = furniture_value base ys (snd entry)) (background here).

  (** [v] gives the value of every variable that has a holder. *)
  Definition measures (here : stop) (s : state) (v : valuation) : Prop :=
    forall x h, labelled x (holders here) = Some h -> measure L base s (quantity_of h) = v x.

  Definition holds_values (here : stop) (s : state) (v : valuation) : Prop :=
    forall x h, labelled x (holders here) = Some h -> holds_value s h (v x).

  Variable e : atom -> Z.
  Notation represents := (represents L e base).

  Lemma peek_view_value st s v w : represents st s -> peek_view st v = Some w ->
    raw_bits L base s v = denote e base w /\ defined L base s (place v).
  Proof. exact (peek_view_sound L {| env := e; Context.base := base; observed := fun _ => 0 |} st s v w). Qed.

  Lemma holds_word_sound st s v w : represents st s -> holds_word st v w = true ->
    raw_bits L base s v = denote e base w.
  Proof.
    unfold holds_word. intros Hst. destruct peek_view as [now |] eqn:Hnow; [| easy].
    intros <-%(same_bits_sound e base). now apply (peek_view_value st).
  Qed.

  Lemma check_furnished_sound A there st s u : represents st s -> check_furnished A there st = Accepted u ->
    furnished (map (denote e base) (saved A)) there s.
  Proof.
    unfold check_furnished. intros Hst. destruct all_pass eqn:Hopen; [| easy]. intros Hbackground.
    split; apply Forall_forall; intros entry Hin.
    - apply (all_pass_sound _ _ _ _ Hopen) in Hin. destruct peek_view eqn:Hpeek in Hin; [| easy].
      apply (peek_view_value _ _ _ _ Hst Hpeek).
    - rewrite <- furniture_word_value. exact (holds_word_sound st _ _ _ Hst (all_pass_sound _ _ _ _ Hbackground _ Hin)).
  Qed.

  Lemma same_holder_sound before after s s' old new z : represents before s -> represents after s' ->
    same_holder before after old new = true -> holds_value s old z -> holds_value s' new z.
  Proof.
    intros Hbefore Hafter [Haddend%Z.eqb_eq Hlimbs]%andb_true_iff [Hwithin <-]. revert Hlimbs Hwithin.
    unfold holds_value, limb_ranges, measure, quantity_of. cbn [terms bias]. rewrite Haddend. generalize (limbs new).
    induction (limbs old) as [| a rest IH]; intros [| b others]; try easy; [now repeat constructor |].
    cbn [list_eqb map fold_right fst snd].
    destruct (same_limb before after a b) eqn:Hsame; [| easy]. intros Hrest Hwithin.
    apply Forall_cons_iff in Hwithin as [Ha Hwithin].
    destruct (IH _ Hrest Hwithin) as [Hothers ->]. unfold same_limb in Hsame.
    rewrite !andb_true_iff, Z.eqb_eq, N.eqb_eq, eqb_true_iff in Hsame.
    destruct Hsame as ((((-> & Hrange) & Hcount) & Hsign) & Hword).
    destruct peek_view as [w |] eqn:Hw in Hword; [| easy].
    assert (Hlook : look L base s' (limb_view b) = look L base s (limb_view a)).
    { unfold look. now rewrite Hcount, Hsign, (holds_word_sound _ _ _ _ Hafter Hword),
        (proj1 (peek_view_value _ _ _ _ Hbefore Hw)). }
    split; [constructor; [| assumption] |]; cbn [fst snd]; rewrite Hlook;
      [exact (within_included _ _ _ Hrange Ha) | easy].
  Qed.
End Meaning.

Lemma enter_stop_sound L W A here assumed s : observed W = look L (base W) s ->
  furnished L (base W) (map (denote (env W) (base W)) (saved A)) here s -> all_within L (base W) s assumed ->
  yields W (enter_stop A here assumed) (fun st => represents L (env W) (base W) st s).
Proof.
  intros Hobserved [Hopen Hbackground] Hassumed. eapply yields_bind.
  { apply (fold_store_sound L W s _ _ _ Hopen); [| apply represents_empty]. intros. now apply open_location_sound. }
  intros opened Hopened. eapply yields_bind.
  { apply (fold_store_sound L W s _ _ _ Hbackground); [| exact Hopened]. intros st entry Hentry Hst.
    apply yields_ret, furnish_sound; [assumption |]. now rewrite furniture_word_value. }
  apply (fold_store_sound L W s _ _ _ Hassumed). intros. now apply assume_view_sound.
Qed.
