(** Symbolic machine words: concatenations of slices of integers.

    Shifts, masks, shuffles, loads and stores only rearrange slices, so they cost no algebra
    and lose no precision. A slice becomes a number when arithmetic consumes it. *)
From Rung.Checker Require Export Context.

Record piece := { origin : source; offset : N; length_of : N }.

(** Lowest piece first, with zeros above the last. *)
Definition word := list piece.

Definition whole (width : N) (x : source) : word := [ {| origin := x; offset := 0; length_of := width |} ].

Definition source_eqb (x y : source) : bool :=
  match x, y with
  | Literal a, Literal b => a =? b
  | Node a, Node b => Pos.eqb a b
  | Pointer j a, Pointer k b => Pos.eqb j k && (a =? b)
  | _, _ => false
  end.

(** Adjacent slices of one integer become one slice. *)
Definition push (p : piece) (w : word) : word :=
  match w with
  | q :: rest =>
      if if (offset p + length_of p =? offset q)%N then source_eqb (origin p) (origin q) else false
      then {| origin := origin p; offset := offset p; length_of := length_of p + length_of q |} :: rest
      else p :: w
  | [] => [p]
  end.

(** The low [n] bits of [w], with [above] above them. *)
Fixpoint prefix (n : N) (w above : word) : word :=
  if (n =? 0)%N then above else
  match w with
  | [] => whole n (Literal 0) ++ above
  | p :: rest =>
      if (n <=? length_of p)%N then push {| origin := origin p; offset := offset p; length_of := n |} above
      else push p (prefix (n - length_of p) rest above)
  end.

Fixpoint drop (n : N) (w : word) : word :=
  match w with
  | [] => []
  | p :: rest =>
      if (length_of p <=? n)%N then drop (n - length_of p) rest
      else {| origin := origin p; offset := offset p + n; length_of := length_of p - n |} :: rest
  end.

Definition whole_lanes (n : N) : option positive := match n with Npos k~0~0~0~0~0 => Some k | _ => None end.

(** Drops [32 * lanes + n] bits. A frame has thousands of pieces, and most are whole lanes of 32 bits,
    which are quicker to count apart. *)
Fixpoint drop_lanes (lanes : positive) (n : N) (w : word) : word :=
  match w with
  | [] => []
  | p :: rest =>
      match whole_lanes (length_of p) with
      | Some k =>
          match Pos.sub_mask lanes k with
          | Pos.IsPos lanes => drop_lanes lanes n rest
          | _ => drop (32 * Npos lanes + n) w
          end
      | None =>
          if (length_of p <=? n)%N then drop_lanes lanes (n - length_of p) rest
          else if (length_of p <=? 512)%N && (16 <? lanes)%positive
          then drop_lanes (lanes - 16) (n + 512 - length_of p) rest
          else drop (32 * Npos lanes + n) w
      end
  end.

Definition drop_many (n : N) (w : word) : word :=
  if (n <? 1024)%N then drop n w else
  match N.shiftr n 5 with Npos lanes => drop_lanes lanes (N.land n (N.ones 5)) w | N0 => drop n w end.

Lemma whole_lanes_eq n k : whole_lanes n = Some k -> n = (32 * Npos k)%N.
Proof. destruct n as [| n]; [easy |]. do 5 (destruct n as [n | n |]; try discriminate). now intros [= ->]. Qed.

Lemma drop_lanes_eq w : forall lanes n, drop_lanes lanes n w = drop (32 * Npos lanes + n) w.
Proof.
  induction w as [| p w IH]; intros lanes n; [reflexivity |]. cbn [drop_lanes].
  assert (Hpass : forall k m, (32 * Npos lanes + n = length_of p + (32 * Npos k + m))%N ->
    drop_lanes k m w = drop (32 * Npos lanes + n) (p :: w)).
  { intros k m ->. rewrite IH. cbn [drop]. rewrite (proj2 (N.leb_le _ _)) by lia. f_equal. lia. }
  destruct whole_lanes as [k |] eqn:Hk.
  - apply whole_lanes_eq in Hk. destruct (Pos.sub_mask_spec lanes k); [reflexivity | apply Hpass; lia | reflexivity].
  - destruct (N.leb_spec (length_of p) n); [apply Hpass; lia |].
    destruct (N.leb_spec (length_of p) 512), (Pos.ltb_spec 16 lanes); [apply Hpass; lia | reflexivity ..].
Qed.

Lemma drop_many_eq n w : drop_many n w = drop n w.
Proof.
  unfold drop_many. destruct N.ltb; [reflexivity |]. destruct (N.shiftr n 5) eqn:Hlanes; [reflexivity |].
  rewrite drop_lanes_eq, <- Hlanes, N.shiftr_div_pow2, N.land_ones. f_equal. symmetry. apply (N.div_mod' n 32).
Qed.

Definition slice (o n : N) (w : word) : word := prefix n (drop_many o w) [].
Definition splice (o n : N) (new w : word) : word := prefix o w (prefix n new (drop_many (o + n) w)).

Definition width_of (w : word) : N := fold_right (fun p n => length_of p + n)%N 0%N w.

Fixpoint as_constant (w : word) : option Z :=
  match w with
  | [] => Some 0
  | {| origin := Literal z; offset := o; length_of := n |} :: rest =>
      let? high := as_constant rest in Some (extract o n z + shift_left high n)
  | _ => None
  end.

(** A pointer, and the number of its bits that [w] holds. *)
Definition as_pointer (w : word) : option (region * Z * N) :=
  match w with
  | [ {| origin := Pointer k o; offset := 0%N; length_of := n |} ] => Some (k, o, n)
  | _ => None
  end.

Fixpoint word_eqb (v w : word) : bool :=
  match v, w with
  | [], [] => true
  | p :: v, q :: w =>
      source_eqb (origin p) (origin q) && (offset p =? offset q)%N && (length_of p =? length_of q)%N &&
      word_eqb v w
  | _, _ => false
  end.

Definition word_atoms (w : word) : list atom := flat_map (fun p => source_atoms (origin p)) w.

Lemma source_eqb_eq x y : source_eqb x y = true -> x = y.
Proof.
  destruct x, y; cbn; rewrite ?andb_true_iff, ?Z.eqb_eq, ?Pos.eqb_eq; intuition congruence.
Qed.

Lemma word_eqb_eq v : forall w, word_eqb v w = true -> v = w.
Proof.
  induction v as [| [x o n] v IH]; intros [| [y p m] w]; cbn; try easy.
  rewrite !andb_true_iff, !N.eqb_eq. intros [[[->%source_eqb_eq ->] ->] ->%IH]. reflexivity.
Qed.

Section Denote.
  Variables (env : atom -> Z) (base : region -> Z).

  Fixpoint denote (w : word) : Z :=
    match w with
    | [] => 0
    | p :: rest => join (length_of p) (source_value env base (origin p) / pow2 (offset p)) (denote rest)
    end.

  Lemma denote_cons p w :
    denote (p :: w) =
    bits (offset p) (length_of p) (source_value env base (origin p)) + pow2 (length_of p) * denote w.
  Proof. cbn [denote]. unfold join. f_equal. bitwise. Qed.

  Lemma denote_whole n x : denote (whole n x) = bits 0 n (source_value env base x).
  Proof. cbn [denote whole origin offset length_of]. bitwise. Qed.

  Lemma denote_push p w : denote (push p w) = denote (p :: w).
  Proof.
    destruct w as [| q w]; [reflexivity |]. cbn [push].
    destruct (N.eqb_spec (offset p + length_of p) (offset q)) as [Hadjacent |]; [| reflexivity].
    destruct source_eqb eqn:Hsame; [apply source_eqb_eq in Hsame | reflexivity].
    cbn [denote origin offset length_of]. rewrite Hsame. bitwise.
  Qed.

  Lemma denote_prefix w above : forall n, denote (prefix n w above) = join n (denote w) (denote above).
  Proof.
    induction w as [| p w IH]; intros n; cbn [prefix]; (destruct (N.eqb_spec n 0); [bitwise |]).
    - cbn [whole app denote origin offset length_of source_value]. bitwise.
    - destruct (N.leb_spec n (length_of p)); rewrite denote_push;
        cbn [denote origin offset length_of]; rewrite ?IH; bitwise.
  Qed.

  Lemma denote_drop w : forall n, denote (drop n w) = denote w / pow2 n.
  Proof.
    induction w as [| p w IH]; intros n; cbn [drop]; [reflexivity |].
    destruct (N.leb_spec (length_of p) n); rewrite ?IH; cbn [denote origin offset length_of]; bitwise.
  Qed.

  Lemma denote_slice o n w : denote (slice o n w) = bits o n (denote w).
  Proof. unfold slice. rewrite drop_many_eq, denote_prefix, denote_drop. cbn [denote]. bitwise. Qed.

  Lemma denote_splice o n new w : denote (splice o n new w) = replace_bits o n (denote new) (denote w).
  Proof. unfold splice. now rewrite drop_many_eq, !denote_prefix, denote_drop. Qed.

  Lemma denote_fits w : forall n, (width_of w <= n)%N -> bits 0 n (denote w) = denote w.
  Proof.
    induction w as [| p w IH]; intros n Hfits; cbn [denote]; [bitwise |].
    change (length_of p + width_of w <= n)%N in Hfits.
    rewrite <- (IH (width_of w)) by lia. bitwise.
  Qed.

  Lemma denote_nonnegative w : 0 <= denote w.
  Proof. rewrite <- (denote_fits w (width_of w)) by lia. apply bits_range. Qed.

  Lemma as_constant_sound w : forall z, as_constant w = Some z -> denote w = z.
  Proof.
    induction w as [| [[x | |] o n] w IH]; intros z; cbn [as_constant]; try easy; [cbn; congruence |].
    destruct (as_constant w) as [high |]; [| easy]. intros [= <-].
    rewrite denote_cons, (IH high), extract_eq, shift_left_eq by reflexivity.
    cbn [origin offset length_of source_value]. ring.
  Qed.

  Lemma as_pointer_sound w k o n : as_pointer w = Some (k, o, n) -> denote w = bits 0 n (base k + o).
  Proof.
    destruct w as [| [[] [] m] []]; try easy. intros [= -> -> ->]. apply (denote_whole n (Pointer k o)).
  Qed.
End Denote.

Lemma denote_closed e e' base w : word_atoms w = [] -> denote e base w = denote e' base w.
Proof.
  induction w as [| [[] o n] w IH]; try easy; intros Hclosed; cbn [denote]; now rewrite IH.
Qed.
